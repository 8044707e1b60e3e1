"""`learning_rate="auto"`: the frame, the first rate and the patience of a run.

`judge` steers the rate from there, one epoch at a time.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from . import moments
from .blocks import Floats, Piece, shares_of
from .conditioning import Aim, Conditioning, scaled, whitened
from .crew import Crew
from .feed import Feed
from .frame import WHITENED_WIDTH, Frame
from .state import PENALTY, Record, State

PIECE_BYTES = 1 << 21
"""The size of the rows that are in the frame at any moment, for each thread."""


class NotFinite(Exception):
    """The rows hold NaN or an infinity, or numbers whose squares overflow."""


def rows_per_piece(feed: Feed, frame: Frame | None = None) -> int:
    stays_sparse = feed.sparse and frame is not None and frame.keeps_sparse
    return max(
        1,
        int(
            PIECE_BYTES
            / (
                8
                * (
                    2 * feed.cells + np.count_nonzero(frame.shift)
                    if stays_sparse and frame
                    else feed.width
                )
                + 24
            )
        ),
    )


def survey(feed: Feed, crew: Crew) -> moments.Moments:
    """The moments that conditioning needs for this width."""
    if feed.width > WHITENED_WIDTH:
        return survey_columns(feed, crew)
    return _finite_sum(feed, rows_per_piece(feed), crew, moments.of_rows)


def survey_columns(feed: Feed, crew: Crew) -> moments.Moments:
    # Each piece costs a few arrays as wide as the data, so it must hold more than that.
    size = int(max(2e6, 16 * feed.width) / (feed.cells + 1))
    return _finite_sum(feed, size, crew, moments.of_non_zeros)


def _finite_sum(
    feed: Feed, size: int, crew: Crew, work: Callable[[Piece], moments.Moments]
) -> moments.Moments:
    with np.errstate(all="ignore"):
        found: moments.Moments = feed.summed(size, crew, work)
        if not np.isfinite(found.scatter.sum() + (found.mean**2).sum()):
            raise NotFinite
    return found


def condition(feed: Feed, crew: Crew, found: moments.Moments, aim: Aim) -> Conditioning:
    if feed.width > WHITENED_WIDTH:
        return scaled(found, feed.total, aim)
    size = rows_per_piece(feed)
    return whitened(
        found, aim, lambda frame: feed.summed(size, crew, partial(moments.of_rows, frame=frame))
    )


def target_moments(feed: Feed, crew: Crew) -> moments.Moments:
    def work(piece: Piece) -> moments.Moments:
        targets = piece.block.targets.take(piece.order, axis=0)
        if not len(piece.block.shares) and targets.shape[1] == 1:
            mean = targets.sum(axis=0) / len(targets)
            targets -= mean
            return moments.Moments(
                float(len(targets)), mean, np.einsum("ij,ij->j", targets, targets)
            )
        shares = shares_of(piece)
        total = float(shares.sum())
        mean = np.einsum("i,ij->j", shares, targets) / total
        targets -= mean
        return moments.Moments(total, mean, np.einsum("i,ij,ij->j", shares, targets, targets))

    found: moments.Moments = feed.summed(1 << 16, crew, work)
    return found


def steered(
    plan: Record, start: Floats, conditioning: Conditioning, feed: Feed, spread: float
) -> tuple[State, Frame]:
    """The state that starts from `start` in the frame. `spread` is the variance of the targets."""
    frame, inside = conditioning.frame.entered(start, keep_rest=not conditioning.penalty.any())
    state = State.starting_at(inside, plan)
    plan, tally, model, _ = state
    plan["steered"] = True
    plan["whitened"] = frame.mix is not None
    if conditioning.penalty.any():
        model[PENALTY, :, :-1] = conditioning.penalty
        plan["decay_every"] = 0 if plan["batch"] else math.ceil(1 / max(conditioning.filled, 1e-9))

    # Small data is worth polishing, since its epochs cost nothing.
    work = feed.count * (conditioning.filled * feed.width + 16) * len(start)
    plan["tolerance"] = min(1e-3, max(1e-9, 1e-10 * work * max(1, min(10, work / 1e4))))
    plan["negligible"] = plan["tolerance"] ** 2 * spread
    squared_norm = conditioning.squared_norm + 1
    if plan["threshold"]:
        tally["rate"] = feed.count / feed.total
        if plan["decay_every"]:  # with L2 the size of the step matters
            tally["rate"] /= squared_norm
        plan["averaged"] = True
        patience = plan["max_epochs"] * min(0.5, max(0.003, 2e4 / work))
        if not plan["patience"]:
            plan["patience"] = max(3, int(patience))
            few = max(0.03, (2 * feed.width + 10) / feed.count)
            plan["hopeless"] = few * plan["total"] * plan["mse_scale"]
        # An example on the boundary is corrected too: rounding could send it to either side.
        plan["tie"], plan["tie_rate"] = 0.0, 1e-3
    elif plan["batch"]:
        tally["rate"] = 1 / feed.total / (1 if plan["whitened"] else squared_norm)
    else:
        tally["rate"] = min(feed.count / squared_norm / 2, 8 if plan["whitened"] else math.inf)
        tally["rate"] /= feed.total
        plan["capped"] = True
    return state, frame
