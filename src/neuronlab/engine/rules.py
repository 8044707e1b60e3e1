"""The learning rules. Every one of them is `w += η · correction · x`.

This file is plain Python. `neurons` compiles it into the loop over the examples.
"""

from dataclasses import dataclass

HEBB, HEBB_PLAIN, PERCEPTRON, DELTA = range(4)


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


RULES = {
    rule.name: rule
    for rule in (
        Rule("hebb", HEBB, threshold=True),
        Rule("hebb-plain", HEBB_PLAIN, threshold=True, single_epoch=True),
        Rule("perceptron", PERCEPTRON, threshold=True),
        Rule("gradient", DELTA, batch=True),
        Rule("adaline", DELTA),
    )
}
