"""Outputs and winners, decided as hand arithmetic decides them.

On paper 0.1 + 0.2 - 0.3 is zero; in floating point it is not. An activation counts as zero when it
is no larger than the rounding of the terms that made it.
"""

from typing import Any

import numpy as np

from .blocks import Floats
from .compiling import inlined
from .rows import cell, span
from .state import Record

WIDEST = 1e-3
"""No activation above this share of the rate is a tie. It also keeps the test off the hot path."""


def precision_of(dtype: np.dtype[Any]) -> float:
    """The relative rounding that thousands of updates on such data can gather."""
    return 1e-5 if dtype == np.float32 else 1e-11


@inlined
def _rounding(rows: Any, i: int, w: Floats, plan: Record) -> float:
    # A weight that cancelled to almost nothing still carries the rounding of updates of size η x.
    size: float = abs(w[-1])
    start, stop = span(rows, i)
    for position in range(start, stop):
        j, x = cell(rows, i, position)
        size += abs(w[j] * x) + plan.tie_rate * x * x
    return size


@inlined
def is_tie(a: float, rows: Any, i: int, w: Floats, plan: Record) -> bool:
    near = abs(a) <= WIDEST * plan.tie_rate
    return bool(near and abs(a) <= plan.precision * _rounding(rows, i, w, plan))


@inlined
def output(a: float, rows: Any, i: int, w: Floats, plan: Record) -> float:
    """+1 above zero, -1 below, and the plan's `tie` at zero."""
    if is_tie(a, rows, i, w, plan):
        return float(plan.tie)
    return 1.0 if a > 0 else -1.0


@inlined
def beats(lead: float, rows: Any, i: int, w: Floats, other: Floats, plan: Record) -> bool:
    """Whether an activation `lead` above another's wins. In a tie the earlier class stays."""
    if abs(lead) <= WIDEST * plan.tie_rate:  # rare, and so well predicted
        size = _rounding(rows, i, w, plan) + _rounding(rows, i, other, plan)
        return bool(lead > plan.precision * size)
    return lead > 0


@inlined
def cleaned(bias: float, change: float) -> float:
    """A bias that `change` has just cancelled is exactly zero, or it would drown tiny inputs."""
    return 0.0 if abs(bias) <= 1e-11 * abs(change) else bias
