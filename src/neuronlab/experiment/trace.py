"""The table of steps that a student writes by hand."""

from collections.abc import Iterable, Iterator
from typing import Any

from .outcome import Outcome
from .steps import Step


def header(run: Outcome) -> list[str]:
    """The weights, `b` and `S` of a line are those after its update."""
    inputs = range(1, len(run.inputs) + 1)
    neuron = ["neuron"] if len(run.bias) > 1 else []
    numbered = [f"{letter}{j}" for letter in "xw" for j in inputs]
    x, w = numbered[: len(inputs)], numbered[len(inputs) :]
    return ["epoch", "row", *neuron, *x, "t", "a", "o", "error", *w, "b", "S"]


def lines(steps: Iterable[Step]) -> Iterator[list[Any]]:
    """One line for each step and neuron. Rows and neurons count from 1."""
    for step in steps:
        neurons = len(step.target)
        for k in range(neurons):
            sums = (step.target[k], step.activation[k], step.output[k], step.error[k])
            after = (*step.weights_after[k], step.bias_after[k], -step.bias_after[k])
            place = [step.epoch, step.row + 1, *([k + 1] if neurons > 1 else [])]
            yield place + on_paper([*step.inputs, *sums, *after])


def on_paper(values: Iterable[float]) -> list[float]:
    """Without the last digits, which are the rounding of floats: 0.30000000000000004 is 0.3."""
    return [float(f"{value:.12g}") + 0.0 for value in values]
