"""The report of a run."""

from ..diagnosis.summary import closing_lines, heading
from ..diagnosis.verdict import Diagnosis
from ..experiment import spelling
from ..experiment.outcome import Outcome
from ..figures.boundary import boundary, residuals
from ..figures.curves import curves
from ..figures.weights import weight_table
from ..storage.page import Section, page
from ..text import Message, say


def report(run: Outcome, diagnosis: Diagnosis | None, language: str) -> str:
    def section(name: str, lines: list[Message] | None = None, **content: object) -> Section:
        texts = [line.text(language) for line in lines or []]
        return Section(say(f"storage.report_{name}", language), texts, **content)  # type: ignore[arg-type]

    notices = run.source.examples.notices if run.source else []
    sections = [section("data", notices)] if notices else []
    sections.append(section("result", closing_lines(run)))
    if diagnosis:
        sections.append(section("diagnosis", [finding.message for finding in diagnosis.findings]))
    if held_out := run.held_out:
        figure = None if held_out.classification else residuals(held_out, language)
        lines = held_out.notices + held_out.lines()
        sections.append(section("held_out", lines, table=held_out.table(language), figure=figure))
    if run.source:
        sections.append(section("boundary", figure=boundary(run, language)))
    if run.origin:
        code = spelling.command(run.origin, run.settings, **run.evaluation)
    else:
        code = spelling.python(None, run.settings, **run.evaluation)
    sections += [
        section("curves", figure=curves(run, language)),
        section("weights", table=weight_table(run, language)),
        section("repeat", code=code),
    ]
    return page(heading(run).text(language), sections, language)
