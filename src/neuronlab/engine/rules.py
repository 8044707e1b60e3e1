"""The learning rules. For one supervised neuron, each is `w += η · correction · x`.

This file is plain Python. `neurons` compiles it into the loop over the examples. The formulas of
back-propagation are in `network`, and those that need no labels in `hebbian`.
"""

from dataclasses import dataclass
from typing import Any

HEBB, HEBB_PLAIN, PERCEPTRON, DELTA, BARE, SANGER, COMPETITIVE, OWN = range(8)


def correction(formula: int, t: float, a: float, o: float) -> float:
    """What multiplies `η x`, for a target `t`, an activation `a` and an output `o`."""
    if formula == HEBB:
        return t if o != t else 0.0
    if formula == HEBB_PLAIN:
        return t
    if formula == PERCEPTRON:
        return t - o
    return t - a  # the delta rule of gradient descent and ADALINE


@dataclass(frozen=True)
class Rule:
    """A formula, and when it is applied."""

    name: str
    formula: int
    threshold: bool = False
    """It learns from the ±1 output and stops on a clean epoch; otherwise it lowers the mse."""
    batch: bool = False
    """The corrections of an epoch are summed, and applied once at its end."""
    single_epoch: bool = False
    family: str = "layer"
    own: Any = None
    """For a user's rule, its compiled `Family`."""
    usual_rate: float = 0.0


RULES = {
    rule.name: rule
    for rule in (
        Rule("hebb", HEBB, threshold=True),
        Rule("hebb-plain", HEBB_PLAIN, threshold=True, single_epoch=True),
        Rule("perceptron", PERCEPTRON, threshold=True),
        Rule("gradient", DELTA, batch=True),
        Rule("adaline", DELTA),
        Rule("backprop", DELTA, family="network"),
        Rule("hebb-bare", BARE, family="hebbian"),
        Rule("oja", SANGER, family="hebbian"),  # Sanger's rule with one unit
        Rule("sanger", SANGER, family="hebbian"),
        Rule("competitive", COMPETITIVE, family="hebbian"),
    )
}
