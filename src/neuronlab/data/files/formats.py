"""Telling a file's format from its content, whatever its name."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from ...text import InputError
from .. import limits
from ..origin import Reading
from . import frames, libsvm
from .cells import Cells
from .delimited import delimited_parts
from .folders import check_alike, files_in, is_folder
from .grid import KeepText
from .libsvm import SparseCells
from .opening import decoded, opened

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def parts_of(
    source: Any, reading: Reading, keep_text: KeepText, whole: bool = False
) -> Iterator[Cells | SparseCells]:
    """The rows of a file, a folder or a data frame, some megabytes at a time if the format allows.

    `whole` says that they will all be kept, so that too many can be refused at once.
    """
    if is_folder(source):
        first = None
        for path in files_in(source):
            for part in parts_of(path, reading, keep_text):
                heading = part.heading if isinstance(part, Cells) else part.labels.heading
                check_alike(first := first or heading, heading)
                yield part
        return
    if hasattr(source, "columns"):
        yield frames.frame_cells(source, "data frame", keep_text)
        return
    with opened(source) as file:
        if file.starts_with(*WORKBOOKS):
            from .sheets import sheet_cells

            yield sheet_cells(file.whole(), file.name, reading, keep_text)
        elif file.starts_with(frames.MARK):
            stream = io.BytesIO(file.whole()) if file.packed else file.stream
            yield from frames.parquet_parts(stream, file.name, keep_text, whole)
        else:
            chunks = file.chunks()
            head = decoded(next(chunks, b""), file.name)
            if libsvm.is_libsvm(head):
                rest = (decoded(chunk, file.name) for chunk in chunks)
                yield libsvm.sparse_cells(chain([head], rest), file.name)
            else:
                yield from delimited_parts(head, chunks, file.name, reading, keep_text)


def cells_of(source: Any, reading: Reading, keep_text: KeepText) -> Cells | SparseCells:
    """A whole file."""
    if is_folder(source):
        raise InputError("tables.folder", source=str(source))
    parts = parts_of(source, reading, keep_text, whole=True)
    first = next(parts)
    if isinstance(first, SparseCells):
        return first
    # One array grows in place, which spares a second copy of the whole table.
    numbers, count, rest = np.empty((0, len(first.numeric))), 0, []
    for part in chain([first], parts):
        assert isinstance(part, Cells)
        count += len(part)
        limits.within(
            count * len(first.heading.names), limits.CELLS.get(), "cells", first.heading.source
        )
        numbers.resize((count, len(first.numeric)), refcheck=False)
        numbers[count - len(part) :] = part.numbers
        rest.append((part.texts, part.lines))
    texts = {j: pl.concat([texts[j] for texts, _ in rest]) for j in first.texts}
    return Cells(
        first.heading,
        first.numeric,
        numbers,
        texts,
        np.concatenate([lines for _, lines in rest]),
    )
