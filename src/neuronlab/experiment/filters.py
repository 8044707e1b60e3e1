"""The LMS filter, and what it remembers between blocks."""

import math
from typing import Any

import numpy as np

from ..engine.blocks import Floats, frozen
from ..engine.driver import SLICE
from ..engine.judge import DIVERGENCE
from ..engine.lms import Steps, adapt
from ..text import DivergenceError, InputError
from .kinds import Kind, Number, Switch, Whole
from .settings import KINDS, read

AUTO_RATE = 0.05
FILTER_KINDS: dict[str, Kind] = {
    "taps": Whole(1, 100_000),
    "learning_rate": KINDS["learning_rate"],
    "normalized": Switch(),
    "leakage": Number(0, 1),
}


class Filter:
    def __init__(
        self,
        taps: int = 32,
        learning_rate: float | str = "auto",
        normalized: bool = True,
        leakage: float = 0.0,
    ) -> None:
        self.taps, self.learning_rate, self.normalized, self.leakage = (
            taps,
            learning_rate,
            normalized,
            leakage,
        )
        vars(self).update(self.settings())
        self.reset()

    def settings(self) -> dict[str, Any]:
        return {name: read(name, getattr(self, name), kind) for name, kind in FILTER_KINDS.items()}

    def reset(self) -> None:
        """Forget the taps and the past samples."""
        self.coef_: Floats = np.zeros(self.taps)
        """In the order of `scipy.signal.lfilter`: the first weighs the newest sample."""
        self.past: Floats = np.zeros(self.taps)
        self.memory: Floats = np.zeros(3)

    def process(self, x: Any, desired: Any) -> tuple[Floats, Floats]:
        """Filter the next block of `x`, learning to give `desired`. Returns (output, error).

        A block that is refused, or that diverges, leaves the filter as it was.
        """
        x, desired = _samples(x, "x"), _samples(desired, "desired")
        if len(x) != len(desired):
            raise InputError(
                "filter.lengths", first="x", second="desired", count=len(x), other=len(desired)
            )
        steps, taps = self._steps(), len(self.past)
        w, memory, past = np.array(self.coef_[::-1], dtype=float), self.memory.copy(), self.past
        if w.shape != past.shape or taps != self.taps:
            raise InputError("filter.resized")
        output, size = np.empty(len(x)), max(1, SLICE // (taps + 64))
        for first in range(0, len(x), size):
            part = slice(first, first + size)
            signal = np.concatenate([past, x[part]])
            broken = adapt(signal, frozen(desired[part]), w, memory, steps, output[part])
            if broken >= 0:
                self.stopped_at = first + broken
                raise self.failure(x, desired, self.stopped_at)
            past = signal[-taps:].copy()
        self.coef_, self.memory, self.past = w[::-1].copy(), memory, past
        return output, desired - output

    def _steps(self) -> Steps:
        given = self.settings()
        auto = given["learning_rate"] == "auto"
        rate = AUTO_RATE if auto else given["learning_rate"]
        # A small share of the usual energy keeps a near silence from throwing the taps off.
        shares = (
            (1.0, 1e-3, 0.0)
            if given["normalized"]
            else (rate, 1.0, 0.0)
            if auto
            else (0.0, 0.0, 1.0)
        )
        stable = auto or (given["normalized"] and rate < 2)
        return Steps(
            rate, *shares, 1 - rate * given["leakage"], 1e150 if stable else math.sqrt(DIVERGENCE)
        )

    def failure(self, x: Floats, desired: Floats, sample: int) -> InputError | DivergenceError:
        for name, values in (("x", x), ("desired", desired)):
            for at in np.flatnonzero(~(np.abs(values) < 1e100))[:1].tolist():
                return InputError(
                    "filter.not_finite", name=name, sample=at + 1, value=float(values[at])
                )
        energy = np.cumsum(np.concatenate([[0], self.past, x]) ** 2)
        loudest = (energy[self.taps :] - energy[: -self.taps]).max()
        rate = 0.5 if self.normalized else float(f"{0.5 / loudest:.1e}")
        return DivergenceError(
            "filter.diverged", sample=sample + 1, given=self.learning_rate, rate=rate
        )

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.settings().items())
        return f"{type(self).__name__}({given})"


def _samples(values: Any, name: str) -> Floats:
    try:
        array = np.asarray(values)
        samples = (
            np.ascontiguousarray(array.squeeze(), dtype=float) if array.dtype.kind != "c" else None
        )
    except (ValueError, TypeError):
        samples = None
    if samples is None or samples.ndim != 1:
        raise InputError("filter.not_a_signal", name=name)
    return samples
