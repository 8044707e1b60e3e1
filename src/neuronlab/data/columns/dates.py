"""Dates in any usual spelling, as days since 1 January 1970."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ...engine.blocks import Array, Floats

_MONTHS = [
    "jan(?:v|uary|vier)?",
    "feb(?:ruary)?|f[ée]v(?:r|rier)?",
    "mar(?:s|ch)?",
    "a[pv]r(?:il)?",
    "ma[yi]",
    "june?|juin",
    "july?|juil(?:l|let)?",
    "aug(?:ust)?|ao[uû]t?",
    "sep(?:t|tember|tembre)?",
    "oct(?:ober|obre)?",
    "nov(?:ember|embre)?",
    "d[ée]c(?:ember|embre)?",
]
_WEEKDAY = r"^(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|mer|jeu|ven|sam|dim)[a-z]*|mardi)\.?,?\s+"
_TIME = (
    r"(?:^|[\st]|\sà\s|\sat\s)(?<hour>\d{1,2})[:h](?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?"
    r"\s*(?<half>[ap])?(?:\.?m\.?)?\s*(?:z|utc|gmt)?(?:(?<sign>[+-])(?<east>\d\d):?(?<more>\d\d)?)?$"
)
_DAY = r"^(?<a>\d{1,4})(?:(?<mark>[-/. ])(?<b>\d{1,2}))?[-/. ](?<c>\d{1,4})$"


@dataclass(frozen=True)
class Dates:
    """Each cell read both ways, since 01/02/2024 is one day in Paris and another in Boston."""

    day_first: Floats
    month_first: Floats

    @property
    def readable(self) -> Array:
        return np.asarray(~np.isnan(self.day_first) | ~np.isnan(self.month_first))

    @property
    def doubtful(self) -> Array:
        return np.asarray(np.abs(self.day_first - self.month_first) > 0)

    def order(self) -> bool | None:
        """Whether the day comes first, if some date such as 25/02/2024 shows it."""
        day, month = (int(np.isnan(days).sum()) for days in (self.month_first, self.day_first))
        return None if day == month else day > month


def parse_dates(cells: pl.Series) -> Dates:
    cell = pl.col("cell")
    distinct = cells.unique()
    date = (
        cell.str.replace(_TIME, "")
        .str.replace(_WEEKDAY, "")
        .str.replace(r"(\d)(?:st|nd|rd|th|er)\b", "${1}")
    )
    frame = distinct.str.to_lowercase().to_frame("cell")
    frame = frame.select(
        cell.str.extract_groups(_TIME).struct.unnest(), cell=date.str.strip_chars(" ,")
    )
    named = pl.coalesce(
        pl.when(cell.str.contains(rf"(?:^|[^\pL])(?:{name})(?:[^\pL]|$)")).then(month + 1)
        for month, name in enumerate(_MONTHS)
    )
    # With its month taken out, "3 March 2024" is "3 2024", and "March 2024" is "1 2024".
    rest = (
        cell.str.replace(rf"{'|'.join(_MONTHS)}", " ")
        .str.replace_all(r"[-/.,\s]+", " ")
        .str.strip_chars()
    )
    frame = frame.with_columns(named=named).with_columns(
        cell=pl.when(pl.col("named").is_null())
        .then(cell)
        .otherwise(rest.str.replace(r"^(\d{4})$", "1 ${1}"))
    )
    frame = frame.with_columns(cell.str.extract_groups(_DAY).struct.unnest())
    days = frame.select(day=_days(True) + _time(), month=_days(False) + _time())
    places = cells.replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.UInt32)
    return Dates(*(column.gather(places).to_numpy() for column in days))


def _days(day_first: bool) -> pl.Expr:
    a, b, c, named = pl.col("a"), pl.col("b"), pl.col("c"), pl.col("named").cast(pl.String)
    year_first, short = a.str.len_chars() == 4, b.is_null()
    # Nobody writes the month first with dots.
    european = pl.lit(day_first) | (pl.col("mark") == ".")
    year = pl.when(year_first).then(a).when(c.str.len_chars() == 4).then(c)
    year = year.when(c.str.len_chars() == 2, ~short | named.is_not_null()).then(
        pl.when(c < "69").then(pl.lit("20")).otherwise(pl.lit("19")) + c
    )
    other = pl.when(year_first).then(c).otherwise(a)
    month: Any = (
        pl.when(named.is_not_null()).then(pl.when(short).then(named)).when(short).then(other)
    )
    month = month.when(year_first | european).then(b).otherwise(a)
    day: Any = pl.when(short).then(pl.when(named.is_null()).then(pl.lit("1")).otherwise(other))
    day = day.when(year_first).then(c).when(european).then(a).otherwise(b)
    date = pl.concat_str(year, month, day, separator="-").str.to_date("%Y-%m-%d", strict=False)
    # A time alone counts from midnight. Sheets write one on their day zero.
    time_alone = pl.col("cell").is_in(["", "1899-12-31"]) & pl.col("hour").is_not_null()
    return pl.when(time_alone).then(0.0).otherwise(date.cast(pl.Float64))


def _time() -> pl.Expr:
    hour, minute, second, east, more = (
        pl.col(name).cast(pl.Float64).fill_null(0)
        for name in ("hour", "minute", "second", "east", "more")
    )
    half = pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    zone = pl.when(pl.col("sign") == "-").then(-1).otherwise(1) * (60 * east + more)
    return ((60 * hour + minute - zone) * 60 + second) / 86400
