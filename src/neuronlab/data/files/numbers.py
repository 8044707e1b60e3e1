"""Numbers as people write them: 1,5 and 1 234,5 and 1,234.5 and 12 %."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...engine.blocks import Array, Floats

MISSING = ["", "na", "n/a", "nan", "null", "?", "#n/a", "<na>"]
NO_NUMBER = [
    *MISSING,
    "none",
    "missing",
    "nd",
    "n.d.",
    "n.a.",
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "#div/0!",
    "#value!",
    "#valeur!",
]
"""Among numbers these are missing too. Among words, "none" or "-" may be a category."""

NO_MARK, POINT, COMMA, DOUBTFUL_POINT, DOUBTFUL_COMMA, GROUPED_BY_POINTS = range(6)
"""What a cell shows of the decimal mark. In 1,234 and 1.234 it may set off thousands."""


@dataclass(frozen=True)
class Parsed:
    values: Floats
    """NaN where there is no finite number. A doubtful mark is read as a decimal one."""
    wrong: Array
    """Cells that are neither a number nor missing."""
    marks: Array

    def shaped(self, width: int) -> "Parsed":
        return Parsed(*(part.reshape(-1, width) for part in (self.values, self.wrong, self.marks)))


def is_missing(cells: pl.Series, words: list[str] = MISSING) -> Array:
    return cells.str.to_lowercase().is_in(words).fill_null(True).to_numpy()


def parse(cells: pl.Series, marks_matter: bool = True) -> Parsed:
    """Read stripped cells. Without `marks_matter`, points in plain numbers are not noted."""
    values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
    wrong, marks = np.zeros(len(cells), bool), np.zeros(len(cells), np.int8)
    odd = np.flatnonzero(~np.isfinite(values))
    if len(odd):
        values[odd] = np.nan
        odd = odd[~is_missing(cells.gather(odd), NO_NUMBER)]
    if marks_matter:
        marks[:] = cells.to_frame("cell").select(_mark(pl.col("cell"))).to_series().to_numpy()
    if len(odd):
        values[odd], marks[odd] = _dressed(cells.gather(odd))
        wrong[odd] = ~np.isfinite(values[odd])
        values[wrong] = np.nan
    marks[np.isnan(values)] = NO_MARK
    return Parsed(values, wrong, marks)


def _mark(cell: pl.Expr) -> pl.Expr:
    return (
        pl.when(cell.str.contains(r"^[+-]?[1-9]\d{0,2}\.\d{3}$"))
        .then(DOUBTFUL_POINT)
        .when(cell.str.contains(".", literal=True))
        .then(POINT)
        .otherwise(NO_MARK)
    )


def _dressed(cells: pl.Series) -> tuple[Floats, Array]:
    """Numbers with a decimal comma, groups of thousands, a currency or a percent sign."""
    cell = pl.col("cell")
    bare = (
        cell.str.replace_all("[−–]", "-")
        .str.replace(r"^\((.*)\)$|^([\d\s.,]+)-$", "-${1}${2}")
        .str.replace(r"^'|\s*[€$£%]\s*", "")
        .str.replace(r"^([+-])\s+", "${1}")
    )
    spaced = cell.str.contains(r"^[+-]?\d{1,3}([\s'’]\d{3})+([.,]\d*)?$")
    by_commas = cell.str.contains(r"^[+-]?\d{1,3}((,\d{3})+\.\d*|(,\d{3}){2,})$")
    by_points = cell.str.contains(r"^[+-]?\d{1,3}((\.\d{3})+,\d*|(\.\d{3}){2,})$")
    plain = (
        pl.when(spaced)
        .then(cell.str.replace_all(r"[\s'’]", ""))
        .when(by_commas)
        .then(cell.str.replace_all(",", "", literal=True))
        .when(by_points)
        .then(cell.str.replace_all(".", "", literal=True))
        .otherwise(cell)
        .str.replace(",", ".", literal=True)
    )
    mark = (
        pl.when(by_points)
        .then(GROUPED_BY_POINTS)
        .when(by_commas)
        .then(POINT)
        .when(cell.str.contains(r"^[+-]?[1-9]\d{0,2},\d{3}$"))
        .then(DOUBTFUL_COMMA)
        .when(cell.str.contains(",", literal=True))
        .then(COMMA)
        .otherwise(_mark(cell))
    )
    # Moving the exponent gives 12,3 % exactly the float of 0.123, which dividing does not.
    percent = (
        pl.when(cell.str.contains("%", literal=True)).then(pl.lit("e-2")).otherwise(pl.lit(""))
    )
    found = (
        cells.to_frame("cell")
        .select(cell=bare, percent=percent)
        .select(value=(plain + pl.col("percent")).cast(pl.Float64, strict=False), mark=mark)
    )
    return found["value"].to_numpy(), found["mark"].to_numpy()


@dataclass(frozen=True)
class Habit:
    """What a whole file shows of its decimal mark."""

    marks: frozenset[int] = frozenset()
    given: str | None = None
    semicolons: bool = False

    @property
    def comma(self) -> bool:
        """Whether commas are, or are likely to be, the decimal mark."""
        if self.given:
            return self.given == ","
        if self.marks & {COMMA, GROUPED_BY_POINTS}:
            return True
        return self.semicolons and not self.marks & {POINT, DOUBTFUL_POINT}

    def sets_off_thousands(self, doubtful: int, column: set[int]) -> bool | None:
        """What a doubtful mark does in a column with these marks; `None` if nothing tells."""
        if self.given:
            return (doubtful == DOUBTFUL_COMMA) == (self.given == ".")
        for seen in (column, self.marks):
            comma, point = bool(seen & {COMMA, GROUPED_BY_POINTS}), POINT in seen
            if doubtful == DOUBTFUL_COMMA and comma != point:
                return point
            if doubtful == DOUBTFUL_POINT and (comma or point):
                return False if point else GROUPED_BY_POINTS in seen | self.marks or None
        if doubtful == DOUBTFUL_POINT:
            return None if self.semicolons and DOUBTFUL_COMMA in self.marks else False
        return False if self.semicolons else None
