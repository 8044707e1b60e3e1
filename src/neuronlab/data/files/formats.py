"""Telling a file's format from its content, whatever its name."""

import io
from collections.abc import Iterator
from itertools import chain
from typing import Any

from .. import limits
from ..origin import Reading
from . import frames, libsvm
from .cells import Cells
from .delimited import delimited_parts
from .grid import KeepText
from .libsvm import SparseCells
from .opening import decoded, opened

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def parts_of(source: Any, reading: Reading, keep_text: KeepText) -> Iterator[Cells | SparseCells]:
    """The rows of a file or a data frame, some megabytes at a time where the format allows."""
    if hasattr(source, "columns"):
        yield frames.frame_cells(source, "data frame", keep_text)
        return
    with opened(source) as file:
        if file.starts_with(*WORKBOOKS):
            from .sheets import sheet_cells

            yield sheet_cells(file.whole(), file.name, reading, keep_text)
        elif file.starts_with(frames.MARK):
            stream = io.BytesIO(file.whole()) if file.packed else file.stream
            yield from frames.parquet_parts(stream, file.name, keep_text)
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
    parts, count = [], 0
    for part in parts_of(source, reading, keep_text):
        if isinstance(part, SparseCells):
            return part
        parts.append(part)
        count += len(part) * len(part.heading.names)
        limits.within(count, limits.CELLS, "cells", part.heading.source)
    return Cells.joined(parts)
