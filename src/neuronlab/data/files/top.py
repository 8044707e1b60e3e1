"""The top of a table: titles, then perhaps a header, then the first row of data."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from .numbers import parse

Row = list[str]

_NEAR_NUMBER = re.compile(r"[+-]?(\d.*|(\w?|.*\s\d+)[.,]\d+|inf(inity)?)", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|\W{1,3}")


@dataclass(frozen=True)
class Top:
    header: int | None
    first: int
    """The first row of data."""


def find_top(rows: list[Row], header: bool | None) -> Top:
    """`rows` are the first rows that are not blank, stripped. `header` is the user's word on it."""
    width = max(map(len, rows))
    flat = pl.Series([cell for row in rows for cell in row + [""] * (width - len(row))])
    grid = parse(flat, marks_matter=False).shaped(width)
    is_number, is_text = ~np.isnan(grid.values), grid.wrong
    lower = slice(len(rows) // 2, None)
    numeric = is_number[lower].any(axis=0) & (
        is_number[lower].sum(axis=0) >= is_text[lower].sum(axis=0)
    )
    filled = [sum(map(bool, row)) for row in rows]
    usual, length = np.median(filled[lower]), Counter(map(len, rows[lower])).most_common(1)[0][0]

    def is_title(i: int) -> bool:
        start = next(j for j, cell in enumerate(rows[i]) if cell)
        announced = rows[i][start].endswith(":") or rows[i][start].startswith(("#", "sep="))
        odd = len(rows[i]) != length or not (is_number[i] & numeric).any()
        few = filled[i] <= usual / 2 or len(rows[i]) < length - 1
        return bool(is_text[i, start] and ((few and odd) or (announced and filled[i] < usual)))

    def names_columns(i: int) -> bool:
        texts = [rows[i][j] for j in np.flatnonzero(is_text[i] & numeric)]
        words = sum(not _NEAR_NUMBER.fullmatch(text) for text in texts)
        numbers = int((is_number[i] & numeric).sum())
        # A row of data with a typo in it still gives itself away: by a number when a header has
        # come already, or by a label that other rows have too.
        if numbers and any(not is_title(above) for above in range(i)):
            return False
        if any(_comes_again(rows[i:], j) for j in np.flatnonzero(is_text[i] & ~numeric).tolist()):
            return False
        return words >= max(1, numbers) or (len(texts) > 1 and not numbers)

    first = next(
        (i for i in range(len(rows)) if not is_title(i) and not names_columns(i)), len(rows)
    )
    named = [i for i in range(first) if not is_title(i)]
    if header is False:
        return Top(None, named[0] if named else first)
    if not named:
        if first == len(rows):
            return Top(None, 0)
        plain = _counts_up(grid.values[first:]) or (
            not numeric.any() and _stands_apart(rows[first:])
        )
        return Top(first, first + 1) if header or plain else Top(None, first)
    last = named[-1]
    has_units = (
        len(named) > 1 and filled[named[-2]] >= usual and _are_units(rows[last], rows[named[-2]])
    )
    return Top(named[-2] if has_units else last, last + 1)


def _counts_up(values: np.ndarray) -> bool:
    """A header of years, or the 0, 1, 2 of pandas: it counts up, unlike any row below."""
    row = ~np.isnan(values[0])
    counts = (np.diff(values[:, row], axis=1) == 1).all(axis=1) & (values[:, row] % 1 == 0).all(
        axis=1
    )
    below = values[1:, row]
    if row.sum() < 2 or len(values) < 3 or not counts[0] or counts[1:].any():
        return False
    years = values[0, row][0] > 1800 and not (abs(below - values[0, row]) < 100).all(axis=1).any()
    return bool(
        years or (values[0, row][0] == 0 and (below % 1 > 0).mean() > 0.5 and row.sum() > 2)
    )


def _stands_apart(rows: list[Row]) -> bool:
    """In a table of words, the cells of a header do not come again in their columns."""
    return 2 * sum(_comes_again(rows, j) for j in range(len(rows[0]))) < len(rows[0])


def _comes_again(rows: list[Row], j: int) -> bool:
    return any(rows[0][j] in row[j : j + 1] and row != rows[0] for row in rows[1:])


def _are_units(row: Row, above: Row) -> bool:
    cells = [cell for cell in row if cell]
    bracketed = sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2
    return len(row) == len(above) and (bracketed or len(set(cells)) < len(cells))
