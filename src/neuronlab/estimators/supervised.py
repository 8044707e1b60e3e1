"""The methods of classifiers and regressors, whatever their rule."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import column_or_1d

from ..data.examples import Examples, as_shares
from ..data.inputs import as_rows, names_of
from ..data.targets import as_labels, as_targets, checked_classes, declared_targets, distinct
from ..engine.blocks import Array, Floats, block_of
from ..text import InputError
from .base import Estimator


class Supervised(Estimator):
    def _examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        coef_init: Any = None,
        intercept_init: Any = None,
    ) -> Self:
        """Learn from the start, or with `warm_start` from the weights so far.

        Raises `DivergenceError` if the weights run away. The whole run is then in `run_`, or in
        the error's `run`.
        """
        examples = self._examples(X, y, sample_weight)
        return self._fit(examples, **self._starting(coef_init, intercept_init))

    def predict(self, X: Any) -> Array:
        """Labels in their own type, or numbers."""
        own = self.__dict__
        if type(X) is np.ndarray and "feature_names_in_" not in own:
            found: Array | None = None
            if "run_" in own:
                found = own["run_"].model.predict_one(X)
            elif "_one_row" in own:
                found = own["_earlier"].predict_one(X, own["_online"].layer())
            if found is not None:
                return found
        rows = self._rows(X)
        return self.run_.model.predictions(rows)

    def _starting(self, coef_init: Any, intercept_init: Any) -> dict[str, Any]:
        return {"weights": coef_init, "bias": intercept_init}


class Classifier(ClassifierMixin, Supervised):  # type: ignore[misc]
    class_weight: Any

    def _examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        rows, targets = as_rows(X), as_targets(_flat(y), "classification")
        return self._weighted(Examples.of(rows, targets, sample_weight, names_of(X))).present()

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """One pass over these rows. The first call lists all the `classes` that will come."""
        same = classes is None or _listed(classes) == self.__dict__.get("_declared")
        if same and sample_weight is None and self._learned_quickly(X, y):
            return self
        if self.class_weight == "balanced":
            raise InputError("errors.balanced_online")
        if classes is None and not self.__sklearn_is_fitted__():
            raise InputError("errors.classes_needed")
        declared = (
            self.classes_ if classes is None else checked_classes(distinct(as_labels(classes)))
        )
        rows, names = self._batch_inputs(X)
        targets = declared_targets(_flat(y), declared)
        self._partial_fit(self._weighted(Examples.of(rows, targets, sample_weight, names)))
        self._declared = None if classes is None else _listed(classes)
        return self

    def decision_function(self, X: Any) -> Floats:
        """The activations: one for each row with two classes, one for each class with more."""
        rows = self._rows(X)
        activations = self.run_.model.answers(rows)[0]
        return activations[:, 0] if activations.shape[1] == 1 else activations

    def _weighted(self, examples: Examples) -> Examples:
        """With `class_weight` folded into the sample weights: they are one and the same thing."""
        if self.class_weight is None:
            return examples
        rows, targets, shares = examples.block
        numbers, labels = targets[:, 0].astype(np.intp), np.asarray(examples.classes).tolist()
        shares = shares if len(shares) else np.ones(len(numbers))
        if isinstance(self.class_weight, dict):
            unknown = [label for label in self.class_weight if label not in labels]
            # A fold of cross-validation may lack a class; a slip leaves a class unnamed as well.
            if unknown and not set(labels) <= set(self.class_weight):
                raise InputError("errors.class_weight_label", label=unknown[0], classes=labels)
            factors = np.array([self.class_weight.get(label, 1.0) for label in labels], dtype=float)
        elif self.class_weight == "balanced":
            totals = np.bincount(numbers, shares)
            factors = totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1)
        else:
            raise InputError("errors.class_weight", value=self.class_weight)
        shares = as_shares(shares * factors[numbers], len(numbers))
        return replace(examples, block=block_of(rows, targets, shares))


def _listed(classes: Any) -> list[Any]:
    return list(classes.tolist() if isinstance(classes, np.ndarray) else classes)


def _flat(y: Any) -> Array:
    labels = as_labels(y)
    return labels if labels.ndim == 1 else np.asarray(column_or_1d(labels, warn=True))


class Regressor(RegressorMixin, Supervised):  # type: ignore[misc]
    def _examples(self, X: Any, y: Any, sample_weight: Any) -> Examples:
        return Examples.checked(X, y, sample_weight, "regression")

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """One pass over these rows."""
        if sample_weight is None and self._learned_quickly(X, y):
            return self
        rows, names = self._batch_inputs(X)
        targets = as_targets(y, "regression")
        return self._partial_fit(Examples.of(rows, targets, sample_weight, names))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
