"""The table of steps that a student writes by hand."""

from collections.abc import Iterable, Iterator
from typing import Any

from .outcome import Outcome
from .steps import Step


def header(run: Outcome) -> list[str]:
    """The weights, `b` and `S` of a line are those after its update."""
    x = [f"x{j + 1}" for j in range(run.model.width)]
    w = [f"w{j + 1}" for j in range(_widest(run.layers))]
    if run.family == "network":
        return ["epoch", "row", "layer", "unit", *x, "t", "a", "y", "delta", *w, "b"]
    if run.family == "hebbian":
        answer = ["distance", "wins"] if run.task == "clusters" else ["y"]
        return ["epoch", "row", "unit", *x, *answer, *w]
    neuron = ["neuron"] if len(run.bias) > 1 else []
    return ["epoch", "row", *neuron, *x, "t", "a", "o", "error", *w, "b", "S"]


def lines(run: Outcome, steps: Iterable[Step]) -> Iterator[list[Any]]:
    """One line for each step and neuron. Rows, layers and neurons count from 1."""
    for step in steps:
        for line in _network(step) if run.family == "network" else _layer(step, run.task):
            yield [step.epoch, step.row + 1, *line]


def _layer(step: Step, task: str) -> Iterator[list[Any]]:
    a, o, _, _, after = step.layers[0]
    for k, (*w, b) in enumerate(after.tolist()):
        if len(step.target):
            sums = [step.target[k], a[k], o[k], step.error[k], *w, b, -b]
            yield [k + 1] * (len(after) > 1) + on_paper([*step.inputs, *sums])
        else:
            yield [k + 1, *on_paper([*step.inputs, a[k], *[o[k]] * (task == "clusters"), *w])]


def _network(step: Step) -> Iterator[list[Any]]:
    widest, x = _widest([layer.after for layer in step.layers]), on_paper(step.inputs)
    for depth, (a, y, delta, _, after) in enumerate(step.layers, start=1):
        assert delta is not None
        for k, (*w, b) in enumerate(after.tolist()):
            t = on_paper([step.target[k]]) if depth == len(step.layers) else [""]
            sums = on_paper([a[k], y[k], delta[k], *w])
            yield [depth, k + 1, *x, *t, *sums, *[""] * (widest - len(w)), *on_paper([b])]


def _widest(layers: list[Any]) -> int:
    return max(len(layer[0]) for layer in layers) - 1


def on_paper(values: Iterable[float]) -> list[float]:
    """Without the last digits, which are the rounding of floats: 0.30000000000000004 is 0.3."""
    return [float(f"{value:.12g}") + 0.0 for value in values]
