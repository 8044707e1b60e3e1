"""A user's update rule, compiled into the usual epoch. Nothing here is cached on disk."""

from collections.abc import Callable
from typing import Any

from numba import njit, types

from . import neurons
from .blocks import Block, Floats, Order
from .compiling import called
from .epochs import phases_of
from .families import Family, layer_activations, layer_cost
from .rows import copy_row
from .state import WEIGHTS, State


def family_of(function: Callable[..., Any]) -> Family:
    """`function(w, x, t, rate)` gives the new weights. Raises what Numba does if it cannot."""
    update = njit(boundscheck=True, error_model="numpy")(function)
    vector = types.float64[::1]

    @njit(types.boolean(vector, vector, types.float64, types.float64, types.boolean))  # type: ignore[untyped-decorator]
    def apply(w: Floats, x: Floats, t: float, rate: float, learns_bias: bool) -> bool:
        new, moved = update(w.copy(), x.copy(), t, rate), False
        if len(new) != len(w):
            raise IndexError
        for j in range(len(w) - (not learns_bias)):
            moved |= new[j] != w[j]
            w[j] = new[j]
        return moved

    @called
    def learn(block: Block, order: Order, state: State) -> None:
        plan, tally, model, x = state
        for i in order:
            copy_row(block.rows, i, x)
            x[-1], moved = 1.0, False
            rate = tally.rate * (block.shares[i] if len(block.shares) else 1.0)
            for neuron in range(model.shape[1]):
                t = neurons.target(block.targets, i, neuron, plan.classes)
                moved |= apply(model[WEIGHTS, neuron], x, t, rate, plan.learns_bias)
            tally.epoch_updates += moved

    def cost(state: State, cells: float) -> float:
        return layer_cost(state, 10.0 * len(state.work) + 300)

    return Family(
        phases_of("own", learn, neurons.finish, neurons.score, cache=False), cost, layer_activations
    )
