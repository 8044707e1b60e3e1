"""Reading one column as numbers, dates or categories."""

import numpy as np
import polars as pl

from ...engine.blocks import Floats
from ..files.cells import Cells
from ..files.numbers import NO_NUMBER, is_missing, parse
from .dates import parse_dates


def numbers_of(cells: Cells, position: int) -> Floats:
    if position in cells.places:
        return cells.numbers[:, cells.places[position]]
    texts, heading = cells.as_text(position), cells.heading
    parsed = parse(texts, marks_matter=heading.habit.comma)
    if parsed.marks.any() and not heading.habit.comma:
        parsed = parse(texts)
    return heading.settled(parsed, texts, [position], cells.lines)[:, 0]


def days_of(
    cells: Cells, position: int, given: bool | None, usual: bool | None = None
) -> tuple[Floats, bool | None]:
    """The dates as days, and whether the day comes first.

    The order is the one `given`, or else the one the column shows, or else the `usual` one.
    """
    texts = cells.as_text(position)
    dates = parse_dates(texts)
    day_first = next((order for order in (given, dates.order(), usual) if order is not None), None)
    days = dates.month_first if day_first is False else dates.day_first
    for key, wrong in (
        ("tables.not_a_date", np.isnan(days) & ~is_missing(texts, NO_NUMBER)),
        ("tables.doubtful_date", dates.doubtful & (day_first is None)),
    ):
        if wrong.any():
            row = int(wrong.argmax())
            raise cells.heading.refuse(key, cells.lines[row], position, texts[row])
    return days, day_first


def keys_of(texts: pl.Series) -> pl.Series:
    """What tells categories apart: not letter case, spacing or how an accent is stored."""
    return texts.str.normalize("NFC").str.to_lowercase().str.replace_all(r"\s+", " ")


def spellings_of(texts: pl.Series) -> pl.DataFrame:
    """For each category, sorted: its `key`, commonest `spelling`, `count` and `variants`."""
    counted = texts.to_frame("spelling").group_by("spelling", maintain_order=True).len("count")
    counted = counted.with_columns(pl.col("spelling").str.strip_chars())
    counted = counted.filter(~is_missing(counted["spelling"]))
    return (
        counted.with_columns(key=keys_of(counted["spelling"]))
        .sort("count", descending=True, maintain_order=True)
        .group_by("key")
        .agg(pl.col("spelling").first(), pl.col("count").sum(), variants=pl.len())
        .sort("key")
    )


def codes_of(texts: pl.Series, categories: list[str]) -> np.ndarray:
    """The place of each cell among `categories`; -1 if it is missing, and -2 if it is unknown."""
    distinct = texts.unique().drop_nulls()
    known = {
        key: place for place, key in enumerate(keys_of(pl.Series(categories, dtype=pl.String)))
    }
    codes = np.array([known.get(key, -2) for key in keys_of(distinct)], dtype=np.int64)
    codes[is_missing(distinct) & (codes < 0)] = -1
    return texts.replace_strict(distinct, codes, default=-1, return_dtype=pl.Int64).to_numpy()
