"""Tables whose columns come with types: Parquet files and data frames."""

import io
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import polars as pl

from .. import limits
from .cells import Cells, Heading
from .grid import KeepText, distinct_names
from .numbers import Habit
from .opening import damaged

MARK = b"PAR1"
PART_CELLS = 3_000_000


def parquet_parts(
    stream: IO[bytes], source: str, keep_text: KeepText, whole: bool
) -> Iterator[Cells]:
    try:
        table = pl.scan_parquet(
            stream if isinstance(stream, io.BytesIO) else stream.name, glob=False
        )
        width, count = len(table.collect_schema()), table.select(pl.len()).collect().item()
        limits.within(width, limits.COLUMNS, "columns", source)
        limits.within(width * count * whole, limits.CELLS.get(), "cells", source)
        size = max(1, count if whole else PART_CELLS // max(1, width))
        for first in range(0, max(1, count), size):
            yield frame_cells(table.slice(first, size).collect(), source, keep_text, first + 1)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise damaged(source, error) from None


def frame_cells(frame: Any, source: str, keep_text: KeepText, first: int = 1) -> Cells:
    """A Polars or pandas frame. Its rows count as lines, from `first`."""
    if not isinstance(frame, pl.DataFrame):
        frame = pl.DataFrame([_from_pandas(str(name), column) for name, column in frame.items()])
    frame = frame.drop("__index_level_0__", strict=False)  # pandas' row labels
    heading = Heading(source, distinct_names(frame.columns), True, habit=Habit(given="."))
    as_text, columns = set(keep_text(heading)), frame.get_columns()
    numeric = [j for j, c in enumerate(columns) if c.dtype.is_numeric() and j not in as_text]
    numbers = np.empty((len(frame), 0))
    if numeric:
        numbers = pl.DataFrame([columns[j].cast(pl.Float64) for j in numeric]).to_numpy()
    for row, k in np.argwhere(np.isinf(numbers))[:1]:
        raise heading.refuse("tables.typo", first + row, numeric[k], numbers[row, k])
    texts = {j: _as_text(columns[j]) for j in sorted(set(range(len(columns))) - set(numeric))}
    return Cells(heading, numeric, numbers, texts, np.arange(first, first + len(frame)))


def _from_pandas(name: str, column: Any) -> pl.Series:
    if column.dtype.kind in "iuf":
        return pl.Series(name, column.to_numpy(float, na_value=np.nan))
    return pl.Series(name, column.astype(str).where(column.notna(), "").tolist(), pl.String)


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        return pl.repeat("", len(column), eager=True)  # nothing to learn from: it is left out
    if column.dtype == pl.Duration:
        column = column.dt.total_microseconds() / 1e6
    if column.dtype.is_float():
        return column.cast(pl.Float64).cast(pl.String).str.strip_suffix(".0").fill_null("")
    return column.cast(pl.String).fill_null("")
