"""What training gives."""

import math
from typing import Any

from ..diagnosis.summary import closing_lines
from ..experiment.outcome import Outcome


class Run(Outcome):
    """The weights an experiment reached, how it got there, and why it stopped."""

    def summary(self, language: str = "en") -> str:
        """Why the run stopped and how well it did, in words."""
        return "\n".join(line.text(language) for line in closing_lines(self))

    def to_dict(self) -> dict[str, Any]:
        """The object that `neuronlab train --json` prints."""
        return {
            "rule": self.rule,
            "task": self.task,
            "seed": self.seed,
            "rows": self.rows,
            "inputs": self.inputs,
            "classes": None if self.classes is None else self.classes.tolist(),
            "weights": self.weights.tolist(),
            "bias": self.bias.tolist(),
            "threshold": self.threshold.tolist(),
            "epochs": self.epochs,
            "updates": self.updates,
            "stop": self.stop,
            "mse": finite(self.mse),
            "errors": self.errors,
            "score": finite(self.score),
            "kept": self.kept,
            "conditioning": self.conditioning,
            "settings": vars(self.settings),
        }

    def __repr__(self) -> str:
        return (
            f"Run(rule={self.rule!r}, seed={self.seed}, epochs={self.epochs}, "
            f"stop={self.stop!r}, mse={self.mse:.4g}, score={self.score:.4g})"
        )


def finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
