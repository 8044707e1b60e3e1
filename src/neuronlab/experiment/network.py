"""A trained network."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..engine import activations, network
from ..engine.blocks import Array, Floats, Rows, frozen
from ..engine.crew import one_blas_thread
from ..engine.network_layout import joined, lay_out
from ..engine.state import Record, new_plan
from .model import Model


def describe_network(
    plan: Record, sizes: list[int], activation: str, loss: str, classes: int
) -> int:
    """Write the shape of a network into a plan, and return the size of its working memory."""
    plan["hidden"] = activations.FUNCTIONS[activation]
    plan["cross_entropy"] = loss == "cross-entropy"
    plan["output"] = activations.LOGISTIC if classes else activations.LINEAR
    if classes > 2 and plan["cross_entropy"]:
        plan["output"] = activations.SOFTMAX
    return lay_out(plan, sizes)


@dataclass(frozen=True)
class Network(Model):
    """`layer` is the first hidden layer, and `deeper` the others, up to the outputs."""

    deeper: tuple[Floats, ...] = ()
    activation: str = "tanh"
    loss: str = "squared"

    @property
    def layers(self) -> list[Floats]:
        return [self.layer, *self.deeper]

    @cached_property
    def _compiled(self) -> tuple[Floats, Record, int]:
        plan, sizes = new_plan(), [self.width, *map(len, self.layers)]
        classes = 0 if self.classes is None else len(self.classes)
        work = describe_network(plan, sizes, self.activation, self.loss, classes)
        return joined(self.layers)[0], plan, work

    def _answer(self, rows: Rows, first: int, out: Floats, winners: Array) -> bool:
        weights, plan, work = self._compiled
        with one_blas_thread:
            return network.answer(rows, first, weights, plan, np.empty(work), out, winners)

    def probabilities(self, rows: Rows) -> Floats:
        """One column for each class."""
        from scipy.special import log_expit, softmax

        a = self.answers(rows)[0]
        if a.shape[1] == 1:
            a = np.column_stack([np.zeros(len(a)), a])
        elif self.loss != "cross-entropy":  # each output is logistic, and they are made to add up
            a = log_expit(a)
        return np.asarray(softmax(a, axis=1))

    def hidden_activations(self, X: Floats) -> list[Floats]:
        """The activations of each hidden layer, for dense rows."""
        cuts = (self.deeper[:depth] for depth in range(len(self.deeper)))
        parts = (
            Network(self.layer, None, None, deeper=cut, activation=self.activation) for cut in cuts
        )
        return [part.answers(frozen(X))[0] for part in parts]
