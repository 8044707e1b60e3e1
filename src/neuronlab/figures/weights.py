"""The weights of a run, as a table."""

from typing import Any

from ..experiment.outcome import Outcome
from ..text import say

MOST_INPUTS = 40


def weight_table(run: Outcome, language: str) -> list[list[Any]]:
    """A header, a line for each input (the first 40), then the bias and the threshold."""
    neurons = run.outputs if len(run.bias) > 1 else [say("run.weight", language)]
    named = zip(map(run.input_name, range(MOST_INPUTS)[: run.model.width]), run.weights.T, strict=False)
    hidden = run.model.width - MOST_INPUTS
    return [
        [say("run.input", language), *neurons],
        *([name, *weights] for name, weights in named),
        *(
            [[say("run.more_weights", language, count=hidden), *["…"] * len(neurons)]]
            * (hidden > 0)
        ),
        [say("run.bias", language), *run.bias],
        [say("run.threshold", language), *run.threshold],
    ]
