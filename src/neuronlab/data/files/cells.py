"""A table as its file has it, whatever the format."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from ...engine.blocks import Array, Floats
from ...text import InputError, Message
from .numbers import DOUBTFUL_COMMA, DOUBTFUL_POINT, Habit, Parsed


@dataclass(frozen=True)
class Heading:
    """What the top of a file says of all its rows."""

    source: str
    names: list[str]
    header: bool
    row_names: bool = False
    """Whether the first column names the rows, under an empty or absent header cell."""
    habit: Habit = field(default_factory=Habit)
    notices: list[Message] = field(default_factory=list)

    def refuse(self, key: str, line: int, column: int, value: object) -> InputError:
        where = Message(
            "tables.cell", source=self.source, line=int(line), column=self.names[column]
        )
        return InputError(key, place=where, value=value, column=self.names[column])

    def settled(
        self, parsed: Parsed, cells: pl.Series, columns: Sequence[int], lines: Array
    ) -> Floats:
        """The numbers of `cells`, which run row by row over `columns`. Typos are refused."""
        grid = parsed.shaped(len(columns))

        def refuse(key: str, row: int, k: int) -> InputError:
            return self.refuse(key, lines[row], columns[k], cells[int(row * len(columns) + k)])

        if parsed.wrong.any():
            raise refuse("tables.typo", *divmod(int(parsed.wrong.argmax()), len(columns)))
        for doubtful in (DOUBTFUL_POINT, DOUBTFUL_COMMA):
            doubts = grid.marks == doubtful
            for k in np.flatnonzero(doubts.any(axis=0)).tolist():
                seen = set(np.flatnonzero(np.bincount(grid.marks[:, k])).tolist())
                thousands = self.habit.sets_off_thousands(doubtful, seen)
                if thousands is None:
                    raise refuse("tables.doubtful_mark", int(doubts[:, k].argmax()), k)
                if thousands:
                    grid.values[doubts[:, k], k] = (1000 * grid.values[doubts[:, k], k]).round(6)
        return grid.values


@dataclass(frozen=True)
class Cells:
    """Columns that are plainly numbers are read already. The others wait, as text."""

    heading: Heading
    numeric: list[int]
    """The positions of the columns in `numbers`."""
    numbers: Floats
    """NaN where a cell is missing."""
    texts: dict[int, pl.Series]
    lines: Array
    """The line of the file where each row starts."""

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def places(self) -> dict[int, int]:
        return {position: place for place, position in enumerate(self.numeric)}

    @cached_property
    def _stripped(self) -> dict[int, pl.Series]:
        return {}

    def take(self, rows: Array) -> "Cells":
        texts = {position: cells.gather(rows) for position, cells in self.texts.items()}
        return replace(self, numbers=self.numbers[rows], texts=texts, lines=self.lines[rows])

    def as_text(self, position: int) -> pl.Series:
        if position in self.texts:
            if position not in self._stripped:
                self._stripped[position] = self.texts[position].str.strip_chars()
            return self._stripped[position]
        numbers = pl.Series(self.numbers[:, self.places[position]], nan_to_null=True)
        return numbers.cast(pl.String).str.strip_suffix(".0")
