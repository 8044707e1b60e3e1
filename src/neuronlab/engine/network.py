"""Back-propagation.

Examples wait in the working memory until a batch, or a chunk of a large batch, is complete. The
arithmetic is thus the same however the rows reach `learn`.
"""

import math
from typing import Any

import numpy as np

from .activations import largest, respond, slope
from .blocks import Array, Block, Floats, Order
from .compiling import called, inlined, kernel
from .matrices import times, times_transposed
from .network_layout import activations_of, deltas_of, outputs_of, spare, targets_of, weights_of
from .neurons import target
from .rows import copy_row, prefetch_coming
from .state import (
    GAIN,
    LAG,
    LOSS,
    PENALTY,
    PENDING,
    POWER,
    SQUARED,
    WEIGHTS,
    WRONG,
    WRONG_SHARE,
    Record,
    State,
)


@called
def forward(weights: Floats, work: Floats, plan: Record, count: int) -> None:
    """`a = W y`, then `y = f(a)`, from the inputs to the outputs."""
    for layer in range(1, plan.depth + 1):
        a, y = activations_of(work, plan, layer, count), outputs_of(work, plan, layer, count)
        times_transposed(
            a, outputs_of(work, plan, layer - 1, count), weights_of(weights, plan, layer)
        )
        for row in range(count):
            respond(plan.output if layer == plan.depth else plan.hidden, a[row], y[row])
            y[row, -1] = 1.0


@inlined
def backward(weights: Floats, work: Floats, plan: Record, count: int) -> None:
    """`δ = (t - y) f′` at the outputs, where cross-entropy cancels `f′`; then `δ = (Wᵀ δ) f′`."""
    t, y = targets_of(work, plan, count), outputs_of(work, plan, plan.depth, count)
    delta = deltas_of(work, plan, plan.depth, count)
    for row in range(count):
        for j in range(delta.shape[1]):
            damping = 1.0 if plan.cross_entropy else slope(plan.output, y[row, j])
            delta[row, j] = t[row, -1] * (t[row, j] - y[row, j]) * damping
    for layer in range(plan.depth - 1, 0, -1):
        y = outputs_of(work, plan, layer, count)
        blame = spare(work, plan, count, y.shape[1])
        times(blame, delta, weights_of(weights, plan, layer + 1))
        delta = deltas_of(work, plan, layer, count)
        for row in range(count):
            for j in range(delta.shape[1]):
                delta[row, j] = blame[row, j] * slope(plan.hidden, y[row, j])


@called
def _gather_gradient(state: State) -> None:
    """Add `δ yᵀ` of the waiting examples to the sum of their batch."""
    plan, tally, model, work = state
    count, weights = tally.waiting, model[WEIGHTS, 0]
    forward(weights, work, plan, count)
    backward(weights, work, plan, count)
    for layer in range(1, plan.depth + 1):
        total = weights_of(model[PENDING, 0], plan, layer)
        part = spare(work, plan, total.shape[0], total.shape[1]) if tally.summed else total
        times(part, deltas_of(work, plan, layer, count).T, outputs_of(work, plan, layer - 1, count))
        for unit in range(len(total) if tally.summed else 0):
            for j in range(total.shape[1]):
                total[unit, j] += part[unit, j]
        for unit in range(0 if plan.learns_bias else len(total)):
            total[unit, -1] = 0.0
    tally.summed += count
    tally.waiting = 0


@called
def _update(state: State) -> None:
    """`w += η Σ δ y`, with momentum if asked; under `auto`, Adam's step."""
    plan, tally, model, _ = state
    w, gradient, velocity = model[WEIGHTS, 0], model[PENDING, 0], model[LAG, 0]
    rate, momentum = tally.rate, plan.momentum
    for j in range(len(w) if plan.decay_every else 0):
        gradient[j] -= tally.owed * model[PENALTY, 0, j] * w[j]
    tally.seen += 1
    if plan.adaptive:
        power, unit = model[POWER, 0], 1 / tally.owed
        rate *= math.sqrt(1 - 0.99**tally.seen) / (1 - momentum**tally.seen)
        for j in range(len(w)):
            # The tiny terms keep the averages of an idle weight out of the slow subnormal numbers.
            velocity[j] = momentum * velocity[j] + (1 - momentum) * gradient[j] * unit + 1e-100
            power[j] = 0.99 * power[j] + 0.01 * (gradient[j] * unit) ** 2 + 1e-18
            w[j] += rate * velocity[j] / math.sqrt(power[j]) if gradient[j] else 0.0
    elif momentum:
        for j in range(len(w)):
            velocity[j] = momentum * velocity[j] + gradient[j]
            w[j] += rate * velocity[j]
    else:
        for j in range(len(w)):
            w[j] += rate * gradient[j]
    tally.epoch_updates += 1
    tally.summed, tally.owed = 0, 0.0


@inlined
def _seat(block: Block, i: int, work: Floats, plan: Record, place: int) -> float:
    """Put example `i` in the working memory, and return its share. Classes are coded 0 and 1."""
    _seat_inputs(block.rows, i, work, plan, place)
    t = targets_of(work, plan, place + 1)[place]
    for j in range(len(t) - 1):
        value = target(block.targets, i, j, plan.classes)
        t[j] = (value + 1) / 2 if plan.classes else value
    t[-1] = block.shares[i] if len(block.shares) else 1.0
    return float(t[-1])


@inlined
def _seat_inputs(rows: Any, i: int, work: Floats, plan: Record, place: int) -> None:
    x = outputs_of(work, plan, 0, place + 1)[place]
    copy_row(rows, i, x)
    x[-1] = 1.0


@called
def learn(block: Block, order: Order, state: State) -> None:
    plan, tally, _, work = state
    for position in range(len(order)):
        prefetch_coming(block, order, position)
        tally.owed += _seat(block, order[position], work, plan, tally.waiting)
        tally.waiting += 1
        complete = tally.summed + tally.waiting == plan.batch_size
        if complete or tally.waiting == plan.chunk:
            _gather_gradient(state)
        if complete:
            _update(state)


@called
def finish(state: State) -> None:
    """The last batch of an epoch may be short."""
    if state.tally.waiting:
        _gather_gradient(state)
    if state.tally.summed:
        _update(state)


@inlined
def _class_of(a: Floats) -> int:
    return int(a[0] > 0) if len(a) == 1 else largest(a)


@called
def score(block: Block, order: Order, state: State, sums: Floats) -> None:
    plan, _, model, work = state
    for first in range(0, len(order), plan.chunk):
        count = min(plan.chunk, len(order) - first)
        for row in range(count):
            _seat(block, order[first + row], work, plan, row)
        forward(model[WEIGHTS, 0], work, plan, count)
        t, y = targets_of(work, plan, count), outputs_of(work, plan, plan.depth, count)
        a = activations_of(work, plan, plan.depth, count)
        for row in range(count):
            share, squared, loss = t[row, -1], 0.0, 0.0
            for j in range(a.shape[1]):
                own_error = (t[row, j] - y[row, j]) ** 2 + (a[row, j] - a[row, j])  # NaN must show
                squared += own_error * model[GAIN, 0, j] ** 2
                loss += own_error
            if plan.classes:
                own, top = int(block.targets[order[first + row], 0]), _class_of(a[row])
                sums[WRONG] += own != top
                sums[WRONG_SHARE] += share * (own != top)
                if plan.cross_entropy:
                    loss = 2 * _surprise(a[row], y[row], own, top)
            sums[SQUARED] += share * squared
            sums[LOSS] += share * loss


@inlined
def _surprise(a: Floats, y: Floats, own: int, top: int) -> float:
    """`-log` of the probability of the right class, even where that rounds to zero."""
    if len(a) == 1:
        return float((own != top) * abs(a[0]) - math.log(y[0] if top else 1 - y[0]))
    return float(a[top] - a[own] - math.log(y[top]))


@kernel
def answer(
    rows: Any, first: int, weights: Floats, plan: Record, work: Floats, out: Floats, winners: Array
) -> bool:
    """The last layer's activations and the classes of rows `first` onwards."""
    broken = 0.0
    for start in range(0, len(out), plan.chunk):
        count = min(plan.chunk, len(out) - start)
        for row in range(count):
            i: Any = np.uint32(first + start + row)
            _seat_inputs(rows, i, work, plan, row)
        forward(weights, work, plan, count)
        a, entry = (
            activations_of(work, plan, plan.depth, count),
            activations_of(work, plan, 1, count),
        )
        for row in range(count):
            for j in range(a.shape[1]):
                out[start + row, j] = a[row, j]
            winners[start + row] = _class_of(a[row])
            broken += entry[row, 0] - entry[row, 0]
    return broken == 0


@kernel
def explain(block: Block, i: int, weights: Floats, plan: Record, work: Floats, out: Floats) -> None:
    """The activation, output and delta of every unit for one example, as the rows of `out`."""
    share = _seat(block, np.uint32(i), work, plan, 0)  # type: ignore[arg-type]
    forward(weights, work, plan, 1)
    backward(weights, work, plan, 1)
    unit = 0
    for layer in range(1, plan.depth + 1):
        for j in range(plan.sizes[layer]):
            out[0, unit] = activations_of(work, plan, layer, 1)[0, j]
            out[1, unit] = outputs_of(work, plan, layer, 1)[0, j]
            out[2, unit] = deltas_of(work, plan, layer, 1)[0, j] / share
            unit += 1
