"""The rules behind scikit-learn's interface. Importing this loads scikit-learn."""

from .linear import (
    AdalineClassifier,
    AdalineRegressor,
    GradientDescentClassifier,
    GradientDescentRegressor,
    Hebb,
    Perceptron,
)

__all__ = [
    "AdalineClassifier",
    "AdalineRegressor",
    "GradientDescentClassifier",
    "GradientDescentRegressor",
    "Hebb",
    "Perceptron",
]
