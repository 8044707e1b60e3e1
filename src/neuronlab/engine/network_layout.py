"""Where a network keeps its numbers.

Its weights lie in one flat array, layer after layer, each with the bias last. Its working memory
holds a few examples at a time: their targets and shares, then for each layer its inputs (with a 1
for the bias), activations and deltas.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from .blocks import Floats
from .compiling import view
from .matrices import matrix
from .state import Record

WORK_CELLS = 1 << 18
MOST_AT_ONCE = 256


def lay_out(plan: Record, sizes: list[int]) -> int:
    """Write the places of everything into the plan, and return the size of the working memory."""
    plan["depth"] = depth = len(sizes) - 1
    plan["sizes"][: depth + 1] = sizes
    plan["chunk"] = chunk = max(1, min(MOST_AT_ONCE, WORK_CELLS // sum(sizes)))
    counts = [(inputs + 1) * units for inputs, units in pairwise(sizes)]
    plan["weights_at"][: depth + 1] = np.cumsum([0, *counts])
    cells = [sizes[-1] + 1, *(3 * size + 1 for size in sizes)]
    plan["work_at"][: depth + 2] = chunk * np.cumsum(cells)
    return int(plan["work_at"][depth + 1]) + max(chunk * (max(sizes[1:]) + 1), *counts)


def split(flat: Floats, sizes: list[int]) -> list[Floats]:
    """The layers of an array (..., 1, weights), each as (..., units, inputs + 1)."""
    ends = np.cumsum([(inputs + 1) * units for inputs, units in pairwise(sizes)])
    parts = np.split(flat[..., 0, :], ends[:-1], axis=-1)
    return [p.reshape(*p.shape[:-1], units, -1) for p, units in zip(parts, sizes[1:], strict=True)]


def joined(layers: list[Floats]) -> Floats:
    return np.concatenate([p.reshape(*p.shape[:-2], 1, -1) for p in layers], axis=-1)


@view
def weights_of(flat: Floats, plan: Record, layer: int) -> Any:
    """Layers count from 1; layer 0 is the inputs."""
    return matrix(flat, plan.weights_at[layer - 1], plan.sizes[layer], plan.sizes[layer - 1] + 1)


@view
def targets_of(work: Floats, plan: Record, count: int) -> Any:
    """With each row's share last."""
    return matrix(work, 0, count, plan.sizes[plan.depth] + 1)


@view
def outputs_of(work: Floats, plan: Record, layer: int, count: int) -> Any:
    return matrix(work, plan.work_at[layer], count, plan.sizes[layer] + 1)


@view
def activations_of(work: Floats, plan: Record, layer: int, count: int) -> Any:
    size = plan.sizes[layer]
    return matrix(work, plan.work_at[layer] + plan.chunk * (size + 1), count, size)


@view
def deltas_of(work: Floats, plan: Record, layer: int, count: int) -> Any:
    size = plan.sizes[layer]
    return matrix(work, plan.work_at[layer] + plan.chunk * (2 * size + 1), count, size)


@view
def spare(work: Floats, plan: Record, rows: int, columns: int) -> Any:
    return matrix(work, plan.work_at[plan.depth + 1], rows, columns)
