"""What each column is: numbers, dates, categories, or nothing to learn from."""

import re

import numpy as np
import polars as pl

from ..files.cells import Cells
from ..files.numbers import NO_NUMBER, is_missing, parse
from .dates import parse_dates
from .values import numbers_of, spellings_of

_IDENTIFIER = re.compile(
    r"(.*[_ .-])?(id|identifiant|identifier)|id[_ .-].*"
    r"|(row_?)?(index|n[°o]\.?|#)|num[ée]ro|unnamed: 0",
    re.IGNORECASE,
)


def kind_of(cells: Cells, position: int) -> str:
    """`number`, `date` or `text`; or why it is left out: `empty` or `names`."""
    if position == 0 and cells.heading.row_names:
        return "names"
    if position in cells.places:
        return "names" if _numbers_rows(cells, position) else "number"
    texts = cells.as_text(position)
    given = texts.filter(~is_missing(texts, NO_NUMBER))
    if given.is_empty():
        return "text" if len(spellings_of(texts)) > 1 else "empty"
    if is_numeric(given):
        if not _IDENTIFIER.fullmatch(cells.heading.names[position]):
            return "number"
        if parse(given, marks_matter=False).wrong.any() or _numbers_rows(cells, position):
            return "names"
        return "number"
    sample = given.gather_every(max(1, len(given) // 200))
    if (
        sample.str.contains(r"\d").sum() > len(sample) / 2
        and parse_dates(sample).readable.mean() > 0.5
    ):
        return "date"
    count = len(spellings_of(given))
    unique = count == len(given) >= 4 or (count > 20 and count > len(given) / 2)
    return "names" if unique else "text"


def is_numeric(given: pl.Series) -> bool:
    """Whether cells are meant as numbers, typos and all.

    Words among numbers make categories only if each is common, as in "2", "4" and "more".
    """
    wrong = parse(given, marks_matter=False).wrong
    if not wrong.any() or wrong.mean() > 0.5:
        return not wrong.any()
    rarest = given.filter(wrong).unique_counts().to_numpy().min()
    return not (given.n_unique() <= 10 and rarest >= max(5, len(given) / 20))


def _numbers_rows(cells: Cells, position: int) -> bool:
    name = cells.heading.names[position]
    if not (_IDENTIFIER.fullmatch(name) or re.fullmatch(r".*[a-z]I[dD]", name)):
        return False
    values = numbers_of(cells, position)
    return bool((values % 1 == 0).all() and len(np.unique(values)) == len(values) > 2)
