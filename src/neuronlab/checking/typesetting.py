"""A table of steps as CSV, Markdown or LaTeX."""

import re
from collections.abc import Iterable

from ..text import number, say
from .problem import Problem, Worked

FORMATS = {"markdown": ".md", "latex": ".tex", "csv": ".csv"}


def table_of(problem: Problem, worked: Iterable[Worked] | None, language: str) -> list[list[str]]:
    """The header and a line for each step. Without `worked`, only what is given is filled in."""
    inputs, weights = ([f"{letter}{j + 1}" for j in range(problem.width)] for letter in "xw")
    computed = ["a", *["o"] * problem.rule.threshold, "error", *weights, "b"]
    answers = [[step.value(role) for role in computed] for step in worked or ()]
    header = ["epoch", "row", *inputs, "t", *computed]
    words = {role: say(f"check.column_{role}", language) for role in ("epoch", "row", "error")}
    table = [[words.get(role, role) for role in header]]
    for k, shown in enumerate(problem.steps):
        values = [shown.epoch, shown.row, *shown.x, shown.t, *(answers[k] if answers else [])]
        cells = [number(round(value, 10), language, 10) for value in values]
        table.append(cells + [""] * (len(header) - len(cells)))
    return table


def as_csv(table: list[list[str]], language: str) -> str:
    return "".join((";" if language == "fr" else ",").join(row) + "\n" for row in table)


def as_markdown(title: str, table: list[list[str]]) -> str:
    rows = [table[0], ["--:"] * len(table[0]), *table[1:]]
    return f"# {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def as_latex(title: str, table: list[list[str]]) -> str:
    def cell(text: str) -> str:
        if re.fullmatch("[^\\W\\d]{2,}", text):
            return text
        return "$" + re.sub(r"([xw])(\d+)", r"\1_{\2}", text).replace(",", "{,}") + "$"

    header, *rows = (" & ".join(map(cell, row)) + r" \\" for row in table)
    opening = rf"\begin{{tabular}}{{{'r' * len(table[0])}}}"
    return "\n".join([f"% {title}", opening, header, r"\hline", *rows, r"\end{tabular}", ""])
