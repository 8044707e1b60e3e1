"""A few rows that stand for a whole table, from which the usual rules decide its columns."""

from dataclasses import replace

import numpy as np
import polars as pl

from ...text import InputError, Message
from .. import limits
from ..files.cells import Cells

CELLS = 400_000


class Sample:
    """Rows from all over the table, and one for each label or category."""

    def __init__(self) -> None:
        self._spread: list[Cells] = []
        self._firsts: list[Cells] = []
        self._known: dict[int, set[str]] = {}
        self._stride, self._count = 1, 0

    def add(self, cells: Cells) -> None:
        most = max(200, CELLS // len(cells.heading.names))
        for j, texts in cells.texts.items():
            known, given = self._known.setdefault(j, set()), texts.str.len_bytes() > 0
            if 0 < 2 * given.sum() < len(cells) and sum(map(len, self._firsts)) < most:
                self._firsts.append(cells.take(given.arg_true().to_numpy()[:most]))  # a few labels
            if len(known) <= 3 * limits.CATEGORIES:  # some may be spellings of the same one
                new = set(texts.unique().head(4 * limits.CATEGORIES)) - known
                known |= new
                if new:
                    self._firsts.append(
                        cells.take(
                            (texts.is_in(new) & texts.is_first_distinct()).arg_true().to_numpy()
                        )
                    )
        self._spread.append(
            cells.take(np.arange(-self._count % self._stride, len(cells), self._stride))
        )
        self._count += len(cells)
        while sum(map(len, self._spread)) > 2 * most + len(self._spread):
            self._stride *= 2
            self._spread = [part.take(np.arange(0, len(part), 2)) for part in self._spread]

    def joined(self) -> Cells:
        """Its `lines` are places in the sample: `located` turns them back."""
        parts = self._parts()
        heading = parts[0].heading
        numeric = [j for j in parts[0].numeric if all(j in part.places for part in parts)]
        numbers = np.concatenate(
            [part.numbers[:, [part.places[j] for j in numeric]] for part in parts]
        )
        textual = sorted(set(range(len(heading.names))) - set(numeric))
        texts = {j: pl.concat([part.as_text(j) for part in parts]).fill_null("") for j in textual}
        return Cells(replace(heading, notices=[]), numeric, numbers, texts, np.arange(len(numbers)))

    def _parts(self) -> list[Cells]:
        """No row comes twice, or a column of identifiers would not look like one."""
        seen: dict[str, set[int]] = {}
        parts = []
        for part in self._spread + self._firsts:
            own = seen.setdefault(part.heading.source, set())
            parts.append(
                part.take(np.flatnonzero([line not in own for line in part.lines.tolist()]))
            )
            own.update(part.lines.tolist())
        return parts

    def located(self, error: InputError) -> InputError:
        """The same error, at the file and the line that the row came from."""
        facts, parts = error.message.facts, self._parts()
        if "place" not in facts:
            return error
        places = [(part.heading.source, line) for part in parts for line in part.lines.tolist()]
        source, line = places[facts["place"].facts["line"]]
        place = Message("tables.cell", **facts["place"].facts | {"source": source, "line": line})
        return InputError(error.message.key, **facts | {"place": place})
