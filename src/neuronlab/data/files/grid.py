"""Rows of text, from a delimited file or a sheet, as `Cells`."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import polars as pl

from ...text import InputError, Message
from .. import limits
from ..origin import Reading
from .cells import Cells, Heading
from .numbers import Habit, parse
from .top import Row, find_top

Numbered = tuple[int, Row]
"""A row, and the line where it starts."""
KeepText = Callable[[Heading], Iterable[int]]
"""Names the columns whose spelling matters, or that are not to be read at all."""

TOP_ROWS = 100


@dataclass(frozen=True)
class Grid:
    """The shape that every row of a file must have."""

    heading: Heading
    fields: list[int]
    """Where each column stands in a row. Empty margins are not columns."""
    length: int
    """The usual number of fields, counting the empty one after a trailing separator."""
    numeric: list[int]

    @property
    def textual(self) -> list[int]:
        return sorted(set(range(len(self.fields))) - set(self.numeric))

    def flattened(self, rows: list[Numbered]) -> pl.Series:
        """The cells of the columns, row after row. A ragged row is refused."""
        start, width = self.fields[0], self.fields[-1] + 1
        for line, row in rows:
            short = len(row) < width or (len(row) < self.length and not row[-1].strip())
            if short or any(cell.strip() for cell in row[width:] + row[:start]):
                found = len(row) - (self.length - width) - start
                facts = {"source": self.heading.source, "line": line, "expected": width - start}
                raise InputError("tables.ragged", found=found + (found == width - start), **facts)
        cells = list(chain.from_iterable(row[start:width] for _, row in rows))
        flat = pl.Series(cells, dtype=pl.String)
        return _columns(flat, width - start, [field - start for field in self.fields])

    def cells(self, rows: list[Numbered]) -> Cells:
        flat, width = self.flattened(rows), len(self.fields)
        lines = np.array([line for line, _ in rows], dtype=np.int64)
        numbers = np.empty((len(rows), 0))
        if self.numeric:
            written = _columns(flat, width, self.numeric).str.strip_chars()
            numbers = self.heading.settled(parse(written), written, self.numeric, lines)
        texts = {j: flat.gather_every(width, j) for j in self.textual}
        return Cells(self.heading, self.numeric, numbers, texts, lines)


def _columns(flat: pl.Series, width: int, chosen: list[int]) -> pl.Series:
    if len(chosen) == width:
        return flat
    return flat.gather((np.arange(0, len(flat), width)[:, None] + chosen).ravel())


def not_blank(rows: Iterable[Numbered]) -> list[Numbered]:
    return [(line, row) for line, row in rows if "".join(row).strip()]


def grid_of(
    rows: list[Numbered],
    source: str,
    reading: Reading,
    keep_text: KeepText,
    semicolons: bool = False,
) -> tuple[Grid, list[Numbered]]:
    """The shape of a file from its first rows, none blank; and those of them that are data."""
    if not rows:
        raise InputError("tables.empty", source=source)
    limits.within(max(len(row) for _, row in rows), limits.COLUMNS, "columns", source)
    shown = rows[: max(10, min(TOP_ROWS, 1_000_000 // len(rows[-1][1])))]
    top = find_top([[cell.strip() for cell in row] for _, row in shown], reading.header)
    body = rows[top.first :]
    if not body:
        raise InputError("tables.empty", source=source)
    length = Counter(len(row) for _, row in body).most_common(1)[0][0]
    usual = [row for _, row in body if len(row) == length]
    used = [any(row[j].strip() for row in usual) for j in range(length)]
    names = [""] * length
    if top.header is not None:
        names = _aligned([cell.strip() for cell in rows[top.header][1]], usual, used)
    fields = [j for j, name in enumerate(names) if name or (j < length and used[j])]
    if top.header is None:  # an empty column between others keeps its position
        fields = list(range(fields[0], fields[-1] + 1))
    skipped = [line for i, (line, _) in enumerate(rows[: top.first]) if i != top.header]
    heading = Heading(
        source=source,
        names=distinct_names([names[j] for j in fields]),
        header=top.header is not None,
        row_names=top.header is not None and not names[fields[0]] and len(fields) > 2,
        notices=[Message("tables.skipped", lines=skipped)] if skipped else [],
    )
    grid = Grid(heading, fields, length, [])
    parsed = parse(grid.flattened(body).str.strip_chars()).shaped(len(fields))
    counts = (~np.isnan(parsed.values)).sum(axis=0)
    marks = np.unique(parsed.marks[:, counts > parsed.wrong.sum(axis=0)])
    heading = replace(heading, habit=Habit(frozenset(marks.tolist()), reading.decimal, semicolons))
    plain = np.flatnonzero((counts > 0) & ~parsed.wrong.any(axis=0)).tolist()
    as_text = {*keep_text(heading), *([0] if heading.row_names else [])}
    return replace(grid, heading=heading, numeric=[j for j in plain if j not in as_text]), body


def _aligned(names: Row, usual: list[Row], used: list[bool]) -> Row:
    """R writes no header cell above the names of the rows."""
    one_short = len(names) == len(used) - 1 and used[-1]
    if one_short and len({row[0] for row in usual}) == len(usual):
        return ["", *names]
    return [names[0].lstrip("# ") or names[0], *names[1:]]


def distinct_names(given: list[str]) -> list[str]:
    """A name for each column, and no two alike in any letter case."""
    names: dict[str, str] = {}
    for j, name in enumerate(given):
        name = " ".join(name.split()) or f"x{j + 1}"
        while name.casefold() in names:
            name += f" ({j + 1})"
        names[name.casefold()] = name
    return list(names.values())
