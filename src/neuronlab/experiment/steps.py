"""A run, example by example. Nothing is stored: the engine replays it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..data.examples import Examples
from ..engine.blocks import Floats
from ..engine.crew import Crew
from ..engine.driver import Training
from .planning import Start


@dataclass(frozen=True)
class Step:
    """One example shown to the neurons. Arrays have an entry, or a line, for each neuron.

    `gradient` changes its weights once, on the last step of an epoch.
    """

    epoch: int
    row: int
    """The position of the example in the data, from 0."""
    inputs: Floats
    target: Floats
    activation: Floats
    output: Floats
    """±1 for the threshold rules; for the others, the activation itself."""
    error: Floats
    """`target - output`"""
    weights_before: Floats
    bias_before: Floats
    weights_after: Floats
    bias_after: Floats
    sample_weight: float


def replay(start: Start, examples: Examples, first: int, last: int) -> Iterator[Step]:
    """The steps of epochs `first` to `last`."""
    training = start.training(Crew(threads=1))
    training.run(until=first - 1)
    tally = training.state.tally
    while tally["epoch"] < last and not tally["stop"]:
        yield from _epoch(training, examples)


def _epoch(training: Training, examples: Examples) -> Iterator[Step]:
    plan, tally, _ = training.state
    epoch = int(tally["epoch"]) + 1
    shares = examples.block.shares
    before = training.weights()
    for row, activation in training.steps():
        after = training.weights()
        target = examples.coded(np.array([row]))[0]
        output = activation
        if plan["threshold"]:
            output = np.where(activation == 0, plan["tie"], np.sign(activation))
        yield Step(
            epoch=epoch,
            row=row,
            inputs=examples.dense(np.array([row]))[0],
            target=target,
            activation=activation,
            output=output,
            error=target - output,
            weights_before=before[:, :-1],
            bias_before=before[:, -1],
            weights_after=after[:, :-1],
            bias_after=after[:, -1],
            sample_weight=float(shares[row]) if len(shares) else 1.0,
        )
        before = after
