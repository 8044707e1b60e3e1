"""Trained weights, and the answers they give."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.examples import Examples
from ..data.inputs import as_rows, check_finite, names_of
from ..engine.blocks import (
    Array,
    Floats,
    Rows,
    cells_per_row,
    frozen,
    frozen_rows,
    shape_of,
    values_of,
)
from ..engine.crew import Crew
from ..engine.driver import ROW_COST, SLICE
from ..engine.neurons import answer
from ..engine.state import Record, new_plan
from ..engine.ties import precision_of
from ..text import InputError
from .settings import Settings


@dataclass(frozen=True)
class Model:
    """One layer of neurons."""

    layer: Floats
    """Shape (neurons, inputs + 1), with the bias last."""
    classes: Array | None
    names: list[str] | None
    flat: bool = True
    tie: int = -1
    tie_rate: float = 0.0
    """The typed learning rate, which sets how near zero a tie is. Zero under `auto`."""
    single: bool = False
    """Whether the training data was float32, whose rounding the weights then carry."""

    @classmethod
    def of(cls, layer: Floats, examples: Examples, settings: Settings) -> "Model":
        tie_rate = 0.0 if settings.auto else float(settings.learning_rate)
        single = examples.dtype == np.float32
        return cls(
            layer, examples.classes, examples.names, examples.flat, settings.tie, tie_rate, single
        )

    @property
    def width(self) -> int:
        return len(self.layer[0]) - 1

    def rows_of(self, X: Any) -> Rows:
        """`X` checked against the inputs of the model. Named columns may come in any order."""
        names = names_of(X)
        if names and self.names and names != self.names:
            missing = [name for name in self.names if name not in names]
            if missing:
                raise InputError("errors.missing_columns", names=missing)
            X = X[self.names]
        rows = as_rows(X)
        if shape_of(rows)[1] != self.width:
            raise InputError("errors.input_count", given=shape_of(rows)[1], expected=self.width)
        return rows

    def answers(self, rows: Rows) -> tuple[Floats, Array]:
        """For each row, the activation of each neuron and the number of its class."""
        count = shape_of(rows)[0]
        activations, winners = np.empty((count, len(self.layer))), np.empty(count, np.intp)
        rows, layer = frozen_rows(rows), frozen(self.layer)
        plan = self._plans[self.single or values_of(rows).dtype == np.float32]
        size = max(1, int(SLICE / ((cells_per_row(rows) + ROW_COST) * len(layer))))

        def work(first: int) -> bool:
            part = slice(first, first + size)
            return answer(rows, first, layer, plan, activations[part], winners[part])

        if count <= size:
            finite = work(0)
        else:
            with Crew() as crew:
                finite = all(list(crew.map(work, range(0, count, size))))
        if not finite:
            check_finite(rows, self.names)
        return activations, winners

    def predictions(self, rows: Rows) -> Array:
        activations, winners = self.answers(rows)
        if self.classes is not None:
            return self.classes.take(winners)
        return activations[:, 0] if self.flat else activations

    def predict(self, X: Any) -> Array:
        """Labels in their own type, or numbers for regression."""
        return self.predictions(self.rows_of(X))

    @cached_property
    def _plans(self) -> list[Record]:
        classes = 0 if self.classes is None else len(self.classes)
        return [
            new_plan(classes=classes, tie=self.tie, tie_rate=self.tie_rate, precision=precision)
            for precision in (precision_of(np.dtype(float)), precision_of(np.dtype(np.float32)))
        ]
