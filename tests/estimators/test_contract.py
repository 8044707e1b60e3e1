"""scikit-learn's own checks."""

from sklearn.base import BaseEstimator
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from neuronlab import estimators

ALL: list[BaseEstimator] = [getattr(estimators, name)() for name in estimators.__all__]


def excused(estimator):
    reason = "a weight of 2 is one double step, which is not two steps"
    kinds = ("dense", "sparse")
    return {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in kinds}


@parametrize_with_checks(ALL, expected_failed_checks=excused)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    for estimator in ALL:
        check_dataframe_column_names_consistency(type(estimator).__name__, estimator)
