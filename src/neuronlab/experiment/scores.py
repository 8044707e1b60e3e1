"""How a model does on rows it did not learn from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..engine.blocks import Array
from ..text import Message

MOST_CLASSES_SHOWN = 30


@dataclass(frozen=True)
class HeldOut:
    method: str
    """`test`, `holdout` or `folds`."""
    targets: Array
    predictions: Array
    classification: bool
    fold_scores: list[float] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)

    @property
    def score(self) -> float:
        """Accuracy or R². With folds, of all the held-out predictions together."""
        return score_of(self.targets, self.predictions, self.classification)

    @property
    def residuals(self) -> Array:
        return np.asarray(self.targets - self.predictions)

    def confusion(self) -> tuple[list[Any], Array]:
        """The labels, and the count of each true label (a row) given each prediction (a column)."""
        targets, predictions = self.targets.tolist(), self.predictions.tolist()
        labels = sorted(
            {*predictions} | {*targets}, key=lambda label: (isinstance(label, str), label)
        )
        places = {label: place for place, label in enumerate(labels)}
        counts = np.zeros((len(labels), len(labels)), dtype=np.int64)
        np.add.at(counts, tuple([places[x] for x in side] for side in (targets, predictions)), 1)
        return labels, counts

    def to_dict(self) -> dict[str, Any]:
        found = {"method": self.method, "rows": len(self.targets), "score": self.score}
        found |= {"fold_scores": self.fold_scores} if self.fold_scores else {}
        if self.classification:
            labels, counts = self.confusion()
            return found | {"classes": labels, "confusion": counts.tolist()}
        residuals = self.residuals
        return found | {
            "residuals": {
                "mean": float(residuals.mean()),
                "rmse": float(np.sqrt(np.mean(residuals**2))),
                "mae": float(np.abs(residuals).mean()),
                "largest": float(np.abs(residuals).max()),
            }
        }

    def lines(self) -> list[Message]:
        facts = self.to_dict()
        kind = "accuracy" if self.classification else "r2"
        where = Message(f"run.held_{self.method}", rows=facts["rows"], folds=len(self.fold_scores))
        lines = [Message(f"run.held_{kind}", where=where, score=self.score)]
        if self.fold_scores:
            lines.append(
                Message("run.held_spread", low=min(self.fold_scores), high=max(self.fold_scores))
            )
        if not self.classification:
            lines.append(Message("run.residuals", **facts["residuals"]))
        return lines

    def table(self, language: str) -> list[list[Any]]:
        """The confusion matrix with its headings, if there is one small enough to read."""
        labels, counts = self.confusion() if self.classification else ([], np.empty(0))
        if not 0 < len(labels) <= MOST_CLASSES_SHOWN:
            return []
        names = [f"{label:g}" if isinstance(label, float) else str(label) for label in labels]
        rows = [[name, *counts[place]] for place, name in enumerate(names)]
        return [[Message("run.confusion").text(language), *names], *rows]


def score_of(targets: Array, predictions: Array, classification: bool) -> float:
    if classification:
        return float(np.mean(targets == predictions))
    error, spread = np.mean((targets - predictions) ** 2), np.var(targets, axis=0).mean()
    return float(1 - error / spread if spread else error < 1e-20)
