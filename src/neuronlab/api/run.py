"""What training gives."""

import math
from functools import cached_property
from html import escape
from typing import Any

from ..data.examples import Examples
from ..diagnosis.examination import SECONDS, diagnose, divergence
from ..diagnosis.summary import closing_lines
from ..diagnosis.verdict import Diagnosis
from ..experiment.kinds import Choice
from ..experiment.outcome import Outcome
from ..experiment.settings import read
from ..figures.boundary import boundary
from ..figures.curves import PANELS, curves
from ..figures.style import Figure, side_by_side
from ..figures.weights import weight_table
from ..text import DivergenceError, number


class Run(Outcome):
    """The weights an experiment reached, how it got there, and why it stopped."""

    @cached_property
    def diagnosis(self) -> "Diagnosis":
        """Why the run ended so, and what to change. It is worked out when first asked for."""
        return self.diagnose()

    def diagnose(self, seconds: float = SECONDS) -> "Diagnosis":
        """The diagnosis, with another time budget."""
        return diagnose(self, seconds)

    def divergence(self, batch: Examples | None = None) -> DivergenceError:
        """The error that an estimator raises for a run that diverged."""
        error = divergence(self, batch)
        error.run = self
        return error

    def plot(self, which: str = "both", language: str = "en") -> Any:
        """A Plotly figure: the `boundary`, the `curves`, the `mse` alone, or the first two."""
        which = read("plot", which, Choice(("both", "boundary", "curves", "mse")))
        if which == "boundary":
            return as_plotly(boundary(self, language))
        figure = curves(self, language, ("mse",) if which == "mse" else PANELS)
        if which == "both" and self.source:
            figure = side_by_side(boundary(self, language), figure)
        return as_plotly(figure)

    def summary(self, language: str = "en") -> str:
        """Why the run stopped and how well it did, in words."""
        return "\n".join(line.text(language) for line in closing_lines(self))

    def to_dict(self, language: str = "en") -> dict[str, Any]:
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
            "diagnosis": self.diagnosis.to_dict(language)
            if self.source and self.stop != "cancelled"
            else None,
            "settings": vars(self.settings),
        }

    def __repr__(self) -> str:
        return (
            f"Run(rule={self.rule!r}, seed={self.seed}, epochs={self.epochs}, "
            f"stop={self.stop!r}, mse={self.mse:.4g}, score={self.score:.4g})"
        )

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        rows = "".join(
            "<tr>"
            + "".join(f"<td>{escape(c) if isinstance(c, str) else number(c)}</td>" for c in line)
            + "</tr>"
            for line in weight_table(self, "en")
        )
        title = f"<b>{escape(self.rule)}</b>, seed {self.seed}"
        return f"<div><p>{title}</p><p>{escape(self.summary())}</p><table>{rows}</table></div>"


def as_plotly(figure: Figure) -> Any:
    from plotly.graph_objects import Figure as PlotlyFigure

    return PlotlyFigure(figure)


def finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
