"""The results of a sweep."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class Trial(NamedTuple):
    seed: int
    epochs: int
    stop: str
    mse: float
    score: float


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
