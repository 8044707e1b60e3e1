"""CSV, TSV and columns lined up with spaces.

The head of a file is read with care, and gives its shape. Later chunks go to Polars, which is far
faster. A chunk that Polars cannot vouch for is read with care too, which names the line at fault.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from ...engine.crew import Crew
from ...text import InputError
from ..origin import Reading
from .cells import Cells
from .grid import Grid, KeepText, Numbered, grid_of, not_blank
from .numbers import parse
from .opening import decoded

SPACES = " "
SAMPLE_LINES = 25


def delimited_parts(
    head: str, chunks: Iterator[bytes], source: str, reading: Reading, keep_text: KeepText
) -> Iterator[Cells]:
    separator = ";" if _one_column(head, reading) else separator_of(head)
    rows, line = _rows(head, separator, 1, source)
    grid, body = grid_of(rows, source, reading, keep_text, separator == ";")
    yield grid.cells(body)
    with Crew() as crew:
        for chunk, quick in crew.map(
            lambda chunk: (chunk, _quickly(chunk, grid, separator)), chunks
        ):
            if quick is None:
                rows, line = _rows(decoded(chunk, source), separator, line, source)
                yield grid.cells(rows)
            else:
                yield replace(quick, lines=quick.lines + line)
                line += len(quick)


def _one_column(head: str, reading: Reading) -> bool:
    """A single column with decimal commas looks like two, but for a line that has no comma."""
    first, *lines = [line.strip() for line in head.splitlines()[:200] if line.strip()] or [""]
    if not all(re.fullmatch(r"[+-]?\d+(,\d+)?([eE][+-]?\d+)?", line) for line in lines):
        return False
    return reading.decimal == "," or (
        "," not in first and not re.search("[;\t|]", first) and first.count(" ") < 3
    )


def separator_of(head: str) -> str:
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    lines = lines[len(lines) // 4 :][:SAMPLE_LINES]  # past any title
    if not lines:
        return ","
    present = [mark for mark in ",;\t| " if any(mark in line for line in lines)]
    if len(present) == 1 and present != [" "]:
        return present[0]
    from clevercsv import Detector  # which takes a moment to load

    # Long rows say no more than their start, and the detector is slow on them.
    dialect = Detector().detect("\n".join(line[:500] for line in lines), delimiters=list(",;\t|"))
    candidates = [dialect.delimiter] if dialect and dialect.delimiter else []
    # The detector knows no aligned columns, and little of decimal commas. What is learned from is
    # mostly numbers, so the separator that leaves the most of a line readable as numbers wins.
    candidates += [mark for mark in "\t;,| " if all(mark in line for line in lines[-3:-1] or lines)]
    return max(dict.fromkeys(candidates), key=lambda mark: _legibility(lines, mark), default=",")


def _legibility(lines: list[str], separator: str) -> tuple[bool, float]:
    rows = [
        row for line in lines for _, row in _rows(line[:5000], separator, 1, "", strict=False)[0]
    ]
    lengths = [len(row) for row in rows] or [0]
    usual = max(set(lengths), key=lengths.count)
    cells = pl.Series([cell.strip() for row in rows for cell in row], dtype=pl.String)
    faults = parse(cells, marks_matter=False).wrong.sum() + cells.str.contains("[;\t|]").sum()
    steady = usual > 1 and lengths.count(usual) > 0.6 * len(lengths)
    return steady, round(-float(faults) / max(1, len(cells)), 1)


def _rows(
    text: str, separator: str, first: int, source: str, strict: bool = True
) -> tuple[list[Numbered], int]:
    """The rows that are not blank, and the number of the line after them."""
    if separator == SPACES:
        text = re.sub(r" +(?=[\r\n]|$)", "", text.replace("\t", " "))
    skip = separator == SPACES or f'{separator} "' in text
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=skip)
    rows, line = [], first
    try:
        for row in reader:
            if row:
                rows.append((line, row))
            line = first + reader.line_num
    except csv.Error:
        if strict:
            raise InputError("tables.open_quote", source=source, line=line) from None
    for start, row in rows if strict and '"' in text else []:
        # A quote that is never closed swallows the rows below it.
        if any(
            cell.count("\n") and cell.count(separator) >= max(2, 2 * len(row) - 2)
            for cell in row[-1:]
        ):
            raise InputError("tables.open_quote", source=source, line=start)
    return not_blank(rows), line


def _quickly(chunk: bytes, grid: Grid, separator: str) -> Cells | None:
    """A chunk of well-formed rows, one on each line; `None` if it holds anything else."""
    comma = grid.heading.habit.comma and separator != ","
    if (
        separator == SPACES
        or grid.length <= grid.fields[-1]
        or (grid.heading.habit.comma and b"." in chunk)
    ):
        return None
    numeric = [str(grid.fields[j]) for j in grid.numeric]
    schema = dict.fromkeys(map(str, range(grid.length)), pl.String) | dict.fromkeys(
        numeric, pl.Float64
    )
    textual = [str(grid.fields[j]) for j in grid.textual]
    frame = _frame(
        chunk, grid.heading.source, schema=schema, separator=separator, decimal_comma=comma
    )
    if frame is None:
        return None
    margins = [frame[name] for name in schema.keys() - {*numeric, *textual}]
    if any(margin.null_count() < len(frame) for margin in margins):
        return None
    # Polars pads a short row, and a blank line, with nulls.
    if frame[:, -1].null_count() and chunk.count(separator.encode()) != len(frame) * (
        grid.length - 1
    ):
        return None
    numbers = frame.select(numeric).to_numpy() if numeric else np.empty((len(frame), 0))
    texts = {j: frame[str(grid.fields[j])].fill_null("") for j in grid.textual}
    blank = np.isnan(numbers[:, :1]).all(axis=1)
    if blank.any():
        blank &= np.isnan(numbers).all(axis=1) & np.all(
            [t.str.strip_chars() == "" for t in texts.values()], axis=0
        )
    quoted = b'"' in chunk and any(t.str.contains('["\r\n]').any() for t in texts.values())
    if quoted or blank.any() or np.isinf(numbers).any():
        return None
    return Cells(grid.heading, grid.numeric, numbers, texts, np.arange(len(frame)))


def _frame(chunk: bytes, source: str, **options: object) -> pl.DataFrame | None:
    text = chunk if chunk.isascii() else decoded(chunk, source).encode()
    # Looking for the words for a missing cell doubles the time, so it waits for a reason.
    for missing in (None, ["NA", "N/A", "?", "null", "NULL"]):
        try:
            return pl.read_csv(text, has_header=False, null_values=missing, **options)  # type: ignore[arg-type]
        except pl.exceptions.PolarsError:
            continue
    return None
