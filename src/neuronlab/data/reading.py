"""Reading a plain CSV file."""

from pathlib import Path

import numpy as np
import polars as pl

from ..text import InputError
from .table import Table


def read_table(path: Path, target: str | None = None, ignore: str | None = None) -> Table:
    try:
        cells = pl.read_csv(path.read_bytes(), has_header=False, infer_schema=False)
    except pl.exceptions.PolarsError as error:
        raise InputError("errors.unreadable", path=path, reason=str(error).split("\n")[0]) from None
    numbers = cells.select(pl.all().str.strip_chars().cast(pl.Float64, strict=False))
    header = numbers.row(0)[0] is None
    names = (
        [str(cell) for cell in cells.row(0)]
        if header
        else [f"x{j + 1}" for j in range(cells.width)]
    )
    lines = np.flatnonzero(~cells.select(pl.all_horizontal(pl.all().is_null())).to_numpy())[header:]
    targets = _columns(target, names) or [len(names) - 1]
    inputs = [j for j in range(len(names)) if j not in targets + _columns(ignore, names)]
    X, y = numbers[lines, inputs].to_numpy(), numbers[lines, targets].to_numpy()
    for row, column in np.argwhere(~np.isfinite(X))[:1]:
        line, j = int(lines[row]), inputs[column]
        raise InputError(
            "errors.bad_cell", path=path, line=line + 1, column=names[j], value=cells[line, j]
        )
    if np.isnan(y).any():
        y = cells[lines, targets].to_numpy()
    elif (y == y.round()).all():
        y = y.astype(int)
    return Table(X, y, [names[j] for j in inputs], [names[j] for j in targets], str(path))


def _columns(given: str | None, names: list[str]) -> list[int]:
    known = {str(j + 1): j for j in range(len(names))} | {name: j for j, name in enumerate(names)}
    try:
        return [known[name.strip()] for name in given.split(",")] if given else []
    except KeyError as error:
        raise InputError("errors.unknown_column", name=error.args[0], columns=names) from None
