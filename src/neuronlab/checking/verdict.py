"""What is said of an answer."""

from dataclasses import dataclass, field
from typing import Any

from ..text import Message
from .answers import Answer
from .arithmetic import Sum, arithmetic, figure
from .comparing import Comparison, Match
from .headers import is_given, is_weight
from .posing import Posed


@dataclass(frozen=True)
class Mistake:
    """The first wrong cell."""

    line: int
    column: str
    position: int
    """Of the column, from 0."""
    written: str
    right: float
    cause: str | None
    arithmetic: Message
    explains_all: bool
    """Whether the cause, repeated, gives every later cell too."""

    def lines(self) -> list[Message]:
        facts = {"line": self.line, "column": self.column, "written": self.written}
        return [
            Message("check.wrong", right=Sum(figure(self.right)), **facts),
            self.arithmetic,
            Message(f"check.cause_{self.cause or 'unknown'}"),
            *[Message("check.explains_all")] * self.explains_all,
        ]


@dataclass(frozen=True, repr=False)
class Verdict:
    source: str
    status: str
    """`right`, `convention`, `wrong`, `incomplete` or, in a folder, `unreadable`."""
    messages: list[Message]
    cells: int = 0
    """How many computed cells were found right."""
    mistake: Mistake | None = None
    conventions: tuple[str, ...] = ()
    notices: list[Message] = field(default_factory=list)
    answer: Answer | None = None

    @property
    def right(self) -> bool:
        return self.status in ("right", "convention")

    def text(self, language: str = "en") -> str:
        return "\n".join(message.text(language) for message in self.messages)

    def to_dict(self, language: str = "en") -> dict[str, Any]:
        wrong = self.mistake
        return {
            "source": self.source,
            "status": self.status,
            "right": self.right,
            "cells": self.cells,
            "conventions": list(self.conventions),
            "mistake": wrong and vars(wrong) | {"arithmetic": wrong.arithmetic.text(language)},
            "messages": [message.text(language) for message in self.messages],
            "notices": [notice.text(language) for notice in self.notices],
        }

    def __repr__(self) -> str:
        return self.text()


def judge(answer: Answer, posed: Posed, steps_asked: int = 0) -> Verdict:
    match, slip = Comparison(posed).best()
    conventions = match.way.conventions + ("order",) * posed.reordered
    said = [Message(f"check.convention_{name}") for name in conventions]
    cells = sum(not is_given(mark.role) for mark in match.marks[: match.reach])
    mistake = _mistake(answer, match, slip)
    if mistake:
        status, said = "wrong", mistake.lines() + [Message("check.allowing")] * bool(said) + said
    elif gap := _gap(match, steps_asked):
        status, said = "incomplete", [gap]
    else:
        # Where the weights are written is a matter of layout, not another way to compute them.
        status = "convention" if set(conventions) - {"before"} else "right"
        said = [Message(f"check.{status}", cells=cells), *said]
    problem = match.problem
    read_as = Message(
        "check.read_as",
        rule=problem.name,
        rate=problem.rate,
        weights=list(problem.start[:-1]),
        bias=problem.start[-1],
    )
    notices = [read_as, *answer.notices]
    return Verdict(answer.source, status, said, cells, mistake, conventions, notices, answer)


def _mistake(answer: Answer, match: Match, slip: Match | None) -> Mistake | None:
    if not match.wrong:
        return None
    step, role, cell = match.wrong
    right = float(figure(match.track.value(step, role)))
    cause = slip.way.slip if slip else "sign" if cell.agrees(-right) else None
    if is_given(role) or (step == 0 and role.startswith("old_")):
        cause = "copy"
    explains_all = bool(slip and not slip.wrong and slip.marks[-1].cell.line > cell.line)
    place = cell.line, answer.header[cell.column], cell.column
    return Mistake(*place, cell.text, right, cause, arithmetic(match), explains_all)


def _gap(match: Match, steps_asked: int) -> Message | None:
    """An empty table has no wrong cell, and is not right for all that."""
    computed = [m for m in match.marks if not is_given(m.role) and (m.step or m.role[:4] != "old_")]
    if not computed:
        return Message("check.nothing")
    answered = {mark.step for mark in computed}
    if missing := [step + 1 for step in range(steps_asked) if step not in answered]:
        return Message("check.unfinished", steps=missing, asked=steps_asked)
    if steps_asked and not any(is_weight(mark.role) for mark in computed):
        return Message("check.no_weights")
    return None


def summary(verdicts: list[Verdict], language: str) -> list[list[Any]]:
    """One line for each answer, under a header."""
    names = ("file", "status", "cells", "line", "column", "written", "right", "remark")
    table: list[list[Any]] = [[Message(f"check.head_{name}").text(language) for name in names]]
    for verdict in verdicts:
        wrong = verdict.mistake
        place = [wrong.line, wrong.column, wrong.written, wrong.right] if wrong else [""] * 4
        remarks = [wrong.lines()[2]] if wrong else verdict.messages[verdict.right :]
        status = Message(f"check.status_{verdict.status}").text(language)
        remark = " ".join(message.text(language) for message in remarks)
        table.append([verdict.source, status, verdict.cells, *place, remark])
    return table
