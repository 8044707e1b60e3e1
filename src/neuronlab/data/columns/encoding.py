"""Turning columns into inputs. What is learned of them comes from the training rows alone."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ...engine.blocks import Floats
from ...text import InputError, Message
from .. import limits
from ..files.cells import Cells
from ..origin import Column
from .values import codes_of, days_of, numbers_of, spellings_of


def learn_columns(
    cells: Cells, kinds: dict[int, str], orders: dict[int, bool | None]
) -> list[Column]:
    """The means and the categories of the columns at the positions of `kinds`."""
    means = _means(cells.numbers)
    columns = []
    for position, kind in kinds.items():
        name = cells.heading.names[position]
        if kind == "text":
            found = spellings_of(cells.as_text(position))
            if len(found) > limits.CATEGORIES:
                raise InputError(
                    "tables.categories", column=name, count=len(found), most=limits.CATEGORIES
                )
            shares = (found["count"] / found["count"].sum()).to_list()
            columns.append(Column(name, position, "text", shares, found["spelling"].to_list()))
        elif kind == "date":
            days, day_first = days_of(cells, position, orders[position])
            columns.append(Column(name, position, "date", _means(days[:, None]), [], day_first))
        elif position in cells.places:
            columns.append(Column(name, position, "number", [means[cells.places[position]]]))
        else:
            columns.append(
                Column(name, position, "number", _means(numbers_of(cells, position)[:, None]))
            )
    return columns


def _means(values: Floats) -> list[float]:
    with np.errstate(over="ignore", invalid="ignore"):
        means = np.einsum("ij->j", values) / max(1, len(values))
        for j in np.flatnonzero(np.isnan(means)):
            known = values[~np.isnan(values[:, j]), j]
            means[j] = known.mean() if len(known) else 0.0
    listed: list[float] = np.nan_to_num(means).tolist()
    return listed


@dataclass
class Gaps:
    """The cells that had to be filled in, by column."""

    missing: Counter[str] = field(default_factory=Counter)
    unseen: Counter[str] = field(default_factory=Counter)

    def notices(self) -> list[Message]:
        return [
            Message(f"tables.{kind}", count=counts.total(), columns=list(+counts))
            for kind, counts in vars(self).items()
            if counts.total()
        ]


def encode(
    cells: Cells,
    columns: list[Column],
    positions: list[int],
    gaps: Gaps,
    day_first: bool | None = None,
) -> Floats:
    """The inputs of `columns`, which this file has at `positions`."""
    width = sum(len(column.fill) for column in columns)
    limits.within(width * len(cells), limits.CELLS.get(), "cells", cells.heading.source)
    plain = positions == cells.numeric and all(column.kind == "number" for column in columns)
    if plain and not np.isnan(np.einsum("ij->", cells.numbers)):
        return np.ascontiguousarray(cells.numbers)
    X, start = np.empty((len(cells), width)), 0
    for column, position in zip(columns, positions, strict=True):
        own = X[:, start : start + len(column.fill)]
        start += len(column.fill)
        if column.kind == "text":
            codes = codes_of(cells.as_text(position), column.categories)
            own[:] = codes[:, None] == np.arange(len(column.categories))
            missing, unknown = codes == -1, codes < 0
            gaps.unseen[column.name] += int((codes == -2).sum())
        else:
            if column.kind == "date":
                own[:, 0] = days_of(cells, position, day_first, column.day_first)[0]
            else:
                own[:, 0] = numbers_of(cells, position)
            missing = unknown = np.isnan(own[:, 0])
        own[unknown] = column.fill
        gaps.missing[column.name] += int(missing.sum())
    return X
