"""Learning without labels: Hebb's bare law, Oja's and Sanger's rules, and competition.

Under `auto` each unit has a step of its own: one over the energy, or the examples, it has met.
The working memory holds a copy of the current row, then a spare row, then two numbers a unit.
"""

import math

import numpy as np

from .blocks import Block, Floats, Order
from .compiling import inlined
from .matrices import matrix
from .rows import add, copy_row, dot, prefetch_coming, squared_norm
from .rules import BARE, COMPETITIVE
from .state import SQUARED, WEIGHTS, State


def work_size(units: int, width: int) -> int:
    return 2 * width + 2 * units + 1


def experience_of(state: State) -> Floats:
    _, units, columns = state.model.shape
    return state.work[2 * (columns - 1) :][:units]


@inlined
def _parts(state: State) -> tuple[Floats, Floats, Floats, Floats]:
    """The current row and the spare one as a matrix; each unit's experience; its wins; the rest."""
    units, width = state.model.shape[1], state.model.shape[2] - 1
    tail = state.work[2 * width :]
    return matrix(state.work, 0, 2, width), tail[:units], tail[units : 2 * units], tail[2 * units :]


@inlined
def _step(state: State, unit: int, share: float, weight: float) -> float:
    if not state.plan.adaptive:
        return float(state.tally.rate * share)
    experience = _parts(state)[1]
    # A stream never ends an epoch, so it forgets its first, poor steps little by little.
    kept = max(0.0, 1 - state.plan.amnesia / (state.tally.seen + 1))
    experience[unit] = kept * experience[unit] + share * weight
    return float(share / experience[unit]) if experience[unit] > 1e-300 else 0.0


@inlined
def _extract(block: Block, i: int, share: float, state: State) -> None:
    """The bare law `w += η y x`; Oja's `w += η y (x - y w)`; Sanger's, on what is left of `x`."""
    plan, weights, left = state.plan, state.model[WEIGHTS], _parts(state)[0]
    for unit in range(len(weights)):
        w = weights[unit]
        # The two agree for orthogonal axes, and the first is far steadier on the way there.
        y = dot(left, 0, w) if plan.adaptive else dot(block.rows, i, w)
        step = _step(state, unit, share, y * y) * y
        forgetting, length = 0.0 if plan.formula == BARE else y, 0.0
        for j in range(left.shape[1]):
            left[0, j] -= forgetting * w[j]
            w[j] += step * left[0, j]
            length += w[j] * w[j]
        if plan.adaptive:  # or a large axis would leak into the small ones
            _rescale(w, 1 / math.sqrt(length))


@inlined
def _rescale(w: Floats, factor: float) -> None:
    for j in range(len(w)):
        w[j] *= factor


@inlined
def _nearest(weights: Floats, x: Floats) -> tuple[int, float]:
    winner, least = 0, np.inf
    for unit in range(len(weights)):
        distance = 0.0
        for j in range(len(x)):
            distance += (x[j] - weights[unit, j]) ** 2
        if unit == 0 or distance < least:
            winner, least = unit, distance
    return winner, least


@inlined
def _compete(share: float, state: State) -> None:
    """The nearest unit alone learns: `w += η (x - w)`."""
    weights, (rows, _, wins, worst) = state.model[WEIGHTS], _parts(state)
    winner, distance = _nearest(weights, rows[0])
    step = _step(state, winner, share, 1.0)
    for j in range(rows.shape[1]):
        weights[winner, j] += step * (rows[0, j] - weights[winner, j])
    wins[winner] += 1
    if distance > worst[0]:
        worst[0] = distance
        copy_row(rows, 0, rows[1])


@inlined
def learn(block: Block, order: Order, state: State) -> None:
    for position in range(len(order)):
        prefetch_coming(block, order, position)
        i = order[position]
        share = block.shares[i] if len(block.shares) else 1.0
        copy_row(block.rows, i, _parts(state)[0][0])
        if state.plan.formula == COMPETITIVE:
            _compete(share, state)
        else:
            _extract(block, i, share, state)
        state.tally.seen += 1
    state.tally.epoch_updates += len(order)


@inlined
def finish(state: State) -> None:
    plan, weights, (rows, experience, wins, worst) = state.plan, state.model[WEIGHTS], _parts(state)
    for unit in range(len(weights)):
        if plan.adaptive and plan.formula != COMPETITIVE:  # Gram and Schmidt
            for earlier in range(unit):
                add(weights, earlier, weights[unit], -dot(weights, earlier, weights[unit]))
            _rescale(weights[unit], 1 / math.sqrt(squared_norm(weights, unit) + 1e-300))
        if plan.amnesia:
            continue
        # Early epochs are soon forgotten, and later ones are averaged more and more evenly.
        # A centre keeps enough not to jump onto the next example it wins.
        least = 0.3 if plan.formula == COMPETITIVE else 0.0
        experience[unit] *= max(least, (1 - 1 / (state.tally.epoch + 2)) ** 20)
        if plan.formula == COMPETITIVE and not wins[unit] and worst[0] > 0:
            # A unit that won nothing moves to the example that was served worst.
            copy_row(rows, 1, weights[unit])
            experience[unit] = worst[0] = 0.0
        wins[unit] = 0
    worst[0] = 0.0


@inlined
def score(block: Block, order: Order, state: State, sums: Floats) -> None:
    """The squared distance from each row to what the units make of it."""
    weights, left = state.model[WEIGHTS], _parts(state)[0]
    for i in order:
        copy_row(block.rows, i, left[0])
        if state.plan.formula == COMPETITIVE:
            squared = _nearest(weights, left[0])[1]
        else:
            for unit in range(len(weights)):
                y = dot(block.rows, i, weights[unit])
                for j in range(left.shape[1]):
                    left[0, j] -= y * weights[unit, j]
            squared = squared_norm(left, 0)
        sums[SQUARED] += squared * (block.shares[i] if len(block.shares) else 1.0)
