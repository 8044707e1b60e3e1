"""Workbooks: xlsx, ods and xls."""

import io
import re
import zipfile
from typing import Any

import fastexcel
import polars as pl

from ...text import InputError, Message
from .. import limits
from ..origin import Reading
from .cells import Cells
from .grid import KeepText, Numbered, grid_of, not_blank
from .opening import damaged


def sheet_cells(content: bytes, source: str, reading: Reading, keep_text: KeepText) -> Cells:
    try:
        if content.startswith(b"PK"):
            _check_size(content, source)
        book = fastexcel.read_excel(content)
        rows: list[Numbered] = []
        for name in _candidates(book.sheet_names, reading.sheet):
            rows = _rows(book, name)
            if len(rows) > 1 and max(len(row) for _, row in rows) > 1:
                break
    except InputError:
        raise
    except (Exception, pl.exceptions.PanicException) as error:  # a workbook breaks in many ways
        raise damaged(source, error) from None
    grid, body = grid_of(rows, source, reading, keep_text)
    if len(book.sheet_names) > 1:
        grid.heading.notices.append(Message("tables.sheet", name=name, sheets=book.sheet_names))
    return grid.cells(body)


def _candidates(names: list[str], wanted: str | None) -> list[str]:
    if wanted is None:
        return names
    known = {str(place + 1): name for place, name in enumerate(names)}
    known |= {name.strip().casefold(): name for name in names}
    if wanted.strip().casefold() not in known:
        raise InputError("tables.unknown_sheet", name=wanted, sheets=names)
    return [known[wanted.strip().casefold()]]


def _rows(book: Any, name: str) -> list[Numbered]:
    """The cells as text. Numbers are loaded apart: as text, they come rounded to nine decimals."""
    texts, numbers = (
        book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()
        for kind in ("string", "float")
    )
    if texts.is_empty():
        return []
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        rounded = text.cast(pl.Float64, strict=False)
        exact = text.zip_with((rounded == number).fill_null(True), number.cast(pl.String))
        # In a sheet 1.234 is never a thousand and more, so it is written in a way that says so.
        columns.append(exact.str.replace(r"^(-?\d{1,3}\.\d{3})$", "${1}0").fill_null(""))
    return not_blank(enumerate(map(list, pl.DataFrame(columns).iter_rows()), start=1))


def _check_size(content: bytes, source: str) -> None:
    """A sheet is laid out whole in memory, so one stray cell in a far corner would fill it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        limits.check_unpacked(unpacked, len(content), source)
        limits.within(unpacked, limits.WORKBOOK_BYTES, "workbook", source)
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                rows = columns = 0
                for cell in re.finditer(
                    rb'c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name)
                ):
                    rows = max(rows, int(cell[2]))
                    columns = max(columns, _column_number(cell[1]))
                limits.within(rows * columns, limits.SHEET_CELLS, "sheet", source)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
