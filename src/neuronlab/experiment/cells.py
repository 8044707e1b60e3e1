"""The runs of a sweep, and their results."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..data.examples import Examples
from .running import Watch, run_experiment
from .settings import Settings


class Trial(NamedTuple):
    seed: int
    epochs: int
    stop: str
    mse: float
    score: float


def trials_of(examples: Examples, runs: list[Settings], watch: Watch) -> list[Trial]:
    done = (run_experiment(examples, settings, watch) for settings in runs)
    return [Trial(run.seed, run.epochs, run.stop, run.mse, run.score) for run in done]


def batches(runs: list[Settings], examples: Examples, hands: int) -> list[list[Settings]]:
    """Runs on small data are so short that handing them out one by one would cost more."""
    size = max(1, min(16, len(runs) // (8 * hands), 100_000 // (examples.count * examples.width)))
    return [runs[first : first + size] for first in range(0, len(runs), size)]


@dataclass(frozen=True)
class Cell:
    """One rule at one rate, on every seed."""

    rule: str
    learning_rate: float | str
    trials: list[Trial]

    def summary(self) -> dict[str, Any]:
        """Epochs, mse and score are those of the runs that did not diverge; `None` if all did."""
        sound = [trial for trial in self.trials if trial.stop != "diverged"]
        names = ("epochs_median", "epochs_min", "epochs_q1", "epochs_q3", "epochs_max")
        figures: dict[str, Any] = dict.fromkeys((*names, "mse", "score"))
        if sound:
            epochs = np.percentile([trial.epochs for trial in sound], [50, 0, 25, 75, 100])
            medians = np.median([(trial.mse, trial.score) for trial in sound], axis=0)
            figures = dict(zip(figures, [*epochs.tolist(), *medians.tolist()], strict=True))
        return {
            "rule": self.rule,
            "learning_rate": self.learning_rate,
            "runs": len(self.trials),
            "diverged": 1 - len(sound) / len(self.trials),
            "unfinished": sum(trial.stop == "max_epochs" for trial in sound) / len(self.trials),
            **figures,
        }
