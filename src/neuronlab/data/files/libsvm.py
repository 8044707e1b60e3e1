"""The LIBSVM format: a label, then `index:value` for each non-zero. It stays sparse."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from ...engine.blocks import Array
from ...text import InputError
from .. import limits
from .cells import Cells, Heading
from .numbers import Habit

_LINE = re.compile(
    r"\s*[+-]?[\d.]+(e[+-]?\d+)?\s+(qid:\d+\s+)?\d+:[+-]?[\d.]+(e[+-]?\d+)?(\s+\d+:\S+)*\s*", re.I
)


def is_libsvm(head: str) -> bool:
    lines = [line.partition("#")[0] for line in head.splitlines()[:50]]
    lines = [line for line in lines if len(line.split()) > 1]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in lines) > len(lines)


@dataclass(frozen=True)
class SparseCells:
    labels: Cells
    matrix: Any
    """Column j holds index j, as the file numbers it."""

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Array) -> "SparseCells":
        return SparseCells(self.labels.take(rows), self.matrix[rows])

    @property
    def first_index(self) -> int:
        return 0 if (self.matrix.indices == 0).any() else 1

    def inputs(self, first_index: int, width: int | None = None) -> Any:
        """The matrix from `first_index` on, cut or padded to `width` columns."""
        matrix = self.matrix[:, first_index : None if width is None else first_index + width]
        if width is not None:
            matrix.resize((len(self), width))
        return matrix


def sparse_cells(texts: Iterable[str], source: str) -> SparseCells:
    from scipy.sparse import csr_array

    parts, first = [], 1
    for text in texts:
        lines = text.splitlines()
        parts.append(_entries(lines, first, source))
        first += len(lines)
    rows, entries = (pl.concat(frames) for frames in zip(*parts, strict=True))
    indices = entries["index"].to_numpy().astype(np.int32)
    starts = np.append(0, rows["count"].cum_sum().to_numpy()).astype(np.int32)
    matrix = csr_array((entries["value"].to_numpy(writable=True), indices, starts))
    heading = Heading(source, ["label"], False, habit=Habit(given="."))
    labels = Cells(
        heading, [], np.empty((len(rows), 0)), {0: rows["label"]}, rows["line"].to_numpy()
    )
    return SparseCells(labels, matrix)


def _entries(lines: list[str], first: int, source: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    words = (
        pl.col("text").str.replace("#.*", "").str.replace(r"\sqid:\d+", "").str.extract_all(r"\S+")
    )
    rows = (
        pl.DataFrame({"text": lines}, {"text": pl.String})
        .select(line=pl.int_range(first, first + len(lines)), words=words)
        .filter(pl.col("words").list.len() > 0)
        .select("line", label=pl.col("words").list.first(), entry=pl.col("words").list.slice(1))
        .with_columns(count=pl.col("entry").list.len().cast(pl.Int64))
    )
    halves = pl.col("entry").str.splitn(":", 2).struct
    entries = (
        rows.filter(pl.col("count") > 0)
        .select("line", "entry")
        .explode("entry")
        .with_columns(
            index=halves[0].cast(pl.Float64, strict=False),
            value=halves[1].cast(pl.Float64, strict=False),
        )
    )
    index = pl.col("index")
    fine = pl.col("value").is_finite() & (index >= 0) & (index % 1 == 0)
    repeated = (index == index.shift()) & (pl.col("line") == pl.col("line").shift())
    unlabelled = rows.filter(pl.col("label").str.contains("[:,]")).select("line", entry="label")
    wrong = entries.filter(~fine.fill_null(False) | repeated.fill_null(False)).select(
        "line", "entry"
    )
    for line, entry in pl.concat([unlabelled, wrong]).head(1).iter_rows():
        raise InputError("tables.libsvm_entry", source=source, line=line, value=entry)
    limits.within(
        int(entries["index"].to_numpy().max(initial=0)), limits.LIBSVM_INDEX, "index", source
    )
    return rows.drop("entry"), entries.select("index", "value")
