"""Choosing the frame for `auto`: centred, scaled and, up to 256 columns, whitened."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .blocks import Floats
from .frame import Frame, PointFrame
from .moments import Moments

BLURRED = 1e-11
"""An eigenvalue of a correlation matrix below this is mostly the rounding of the matrix."""


@dataclass(frozen=True)
class Aim:
    """What the frame is for."""

    centred: bool = True
    alpha: float = 0.0
    """L2 in the data's units. It is part of the curvature that the frame evens out."""
    epsilon: float = float(np.finfo(float).eps)
    """The relative rounding of the data. A direction that varies no more than that is dropped."""
    doubt: float = 0.0
    """Softens the whitening, while the moments rest on too few rows to be trusted."""
    dense: bool = False
    """Whether to centre even the columns that are mostly zeros."""


@dataclass(frozen=True)
class Conditioning:
    frame: Frame
    penalty: Floats
    """The L2 strength of each weight in the frame."""
    squared_norm: float
    """The mean of `z · z`."""
    filled: float = 1.0
    """The share of a row in the frame that is not zero."""


def whitened(
    moments: Moments, aim: Aim, measure: Callable[[Frame], Moments] | None
) -> Conditioning:
    """The frame in which columns are uncorrelated, with unit variance.

    `measure` takes the moments again in a first frame. That tells columns which are nearly
    collinear from those which are exactly so; without it, both count as exactly so.
    """
    shift = moments.mean if aim.centred else np.zeros_like(moments.mean)
    curvature = _curvature(moments, aim) + aim.alpha * np.eye(len(shift))
    spread = np.sqrt(np.maximum(np.diag(curvature), 0.0))
    rounding = aim.epsilon * np.hypot(moments.mean, spread)
    varies = spread > rounding
    scale = np.divide(1.0, spread, out=np.zeros_like(spread), where=varies)
    values, vectors = np.linalg.eigh((curvature * scale * scale[:, None])[np.ix_(varies, varies)])
    mix = np.zeros((len(shift), len(values)))
    mix[varies] = vectors / np.sqrt(np.maximum(values, BLURRED) + aim.doubt)
    if measure and len(values) and values[0] < BLURRED:
        again = _curvature(measure(Frame(shift, scale, mix)), aim) + _l2(scale, mix, aim)
        values, vectors = np.linalg.eigh(again)
        mix = mix @ vectors / np.sqrt(np.maximum(values, BLURRED))
    # A direction is real if its spread, now 1, stands clear of the rounding of its columns.
    noise = np.linalg.norm(mix * (rounding * scale)[:, None], axis=0)
    mix = mix[:, (values > BLURRED) & (noise < 0.5)]
    penalty = np.zeros(mix.shape[1])
    if aim.alpha:  # turn the frame so that each weight has an L2 strength of its own
        penalty, turn = np.linalg.eigh(_l2(scale, mix, aim))
        mix, penalty = mix @ turn, penalty.clip(0, 1)
    frame = Frame(shift, scale, np.ascontiguousarray(mix))
    return Conditioning(frame, penalty, float((1 - penalty).sum()))


def _curvature(moments: Moments, aim: Aim) -> Floats:
    return moments.covariance + (0 if aim.centred else np.outer(moments.mean, moments.mean))


def _l2(scale: Floats, mix: Floats, aim: Aim) -> Floats:
    to_data = mix * scale[:, None]
    return np.asarray(aim.alpha * to_data.T @ to_data)


def column_spreads(non_zeros: Moments, total: float) -> tuple[Floats, Floats]:
    """The mean and the variance of each column, zeros included."""
    filled, mean = np.minimum(non_zeros.total / total, 1.0), non_zeros.mean
    filled = np.where(filled > 1 - 1e-12, 1.0, filled)  # two sums of the same shares may differ
    return filled * mean, filled * (non_zeros.covariance + (1 - filled) * mean**2)


def standardised(non_zeros: Moments, total: float, competes: bool) -> Frame:
    """The frame of units without labels. Axes depend on the units of the data, so these stay."""
    mean, variance = column_spreads(non_zeros, total)
    if not competes:
        return Frame(mean, np.ones_like(mean))
    spread = np.sqrt(variance)
    return PointFrame(
        mean, 1 / np.where(spread > 1e-14 * np.abs(mean), spread, np.maximum(1, np.abs(mean)))
    )


def scaled(non_zeros: Moments, total: float, aim: Aim) -> Conditioning:
    """The frame for wide data.

    A column that is mostly zeros is not centred, so that sparse rows stay sparse, and it is scaled
    by the size of its non-zeros, so that a rare word does not outweigh all the others.
    """
    filled = non_zeros.total / total
    centred = (filled > (0 if aim.dense else 0.5)) & aim.centred
    mean, (overall, variance) = non_zeros.mean, column_spreads(non_zeros, total)
    size = np.where(
        centred, variance / np.clip(2 * filled, 1e-300, 1), non_zeros.covariance + mean**2
    )
    varies = np.sqrt(size) > aim.epsilon * np.abs(mean)
    scale = np.divide(1.0, np.sqrt(size + aim.alpha), out=np.zeros_like(size), where=varies)
    stored = np.where(centred, 1.0, filled)
    return Conditioning(
        Frame(np.where(centred, overall, 0.0), scale),
        aim.alpha * scale**2,
        float((stored * size * scale**2).sum()),
        float(stored.mean()),
    )
