"""`auto` for rows that arrive a batch at a time: the frame follows the moments seen so far."""

import math
from dataclasses import replace

import numpy as np

from . import auto
from .blocks import Floats, Piece, shares_of, values_of
from .conditioning import Aim, Conditioning, scaled, whitened
from .crew import Crew
from .feed import Feed, summed
from .frame import WHITENED_WIDTH, Frame
from .moments import Moments
from .state import LAG, PREVIOUS, WEIGHTS, State

GROWTH = 1.25
"""The frame is rebuilt each time the rows seen have grown by this factor."""


class Follower:
    """Sets the frame and the rate before each batch."""

    def __init__(self, aim: Aim, moments: Moments | None, count: int, total: float) -> None:
        self.aim, self.moments, self.count, self.total = aim, moments, count, total
        self.frame: Frame | None = None
        self._framed_at = 0
        self._squared_norm = 1.0

    def admit(self, feed: Feed, crew: Crew, state: State) -> State:
        """The state, ready to learn from the batch `feed`."""
        found = auto.survey(feed, crew)
        self.moments = found if self.moments is None else self.moments + found
        self.count += feed.count
        self.total += feed.total
        # The step of a batch rule is safe only in a frame that has seen this very batch.
        if self.count >= GROWTH * self._framed_at or state.plan["batch"]:
            state = self._reframed(self._conditioning(self.moments, feed.width), feed, state)
        if not state.plan["threshold"]:
            state.tally["rate"] = self._rate(feed, crew, state)
        return state

    def _conditioning(self, moments: Moments, width: int) -> Conditioning:
        if width > WHITENED_WIDTH:
            return scaled(moments, self.total, self.aim)
        return whitened(moments, replace(self.aim, doubt=(width / self.count) ** 2), None)

    def _reframed(self, conditioning: Conditioning, feed: Feed, old: State) -> State:
        before, weights = self.frame, old.weights()
        start = before.leave(weights) if before else weights
        state, frame = auto.steered(old.plan, start, conditioning, feed, 0.0)
        state.plan["steered"] = state.plan["patience"] = 0
        if before and state.plan["threshold"]:
            # Weights learned in an early, poor frame can be huge, and a perceptron unlearns slowly.
            # What lasts is the sum of its corrections, so that is what is carried over.
            frame = conditioning.frame
            for layer in (WEIGHTS, PREVIOUS, LAG):
                state.model[layer] = frame.carried_from(before, old.model[layer])
        for count in ("epoch", "updates", "seen"):
            state.tally[count] = old.tally[count]
        self.frame, self._framed_at = frame, self.count
        self._squared_norm = conditioning.squared_norm + 1
        return state

    def _rate(self, feed: Feed, crew: Crew, state: State) -> float:
        """Steps that shrink as rows add up, so that the weights settle on all of them."""
        narrow = state.plan["whitened"]
        if state.plan["batch"]:
            if narrow:
                return min(1 / feed.total, 1.9 / self.total)
            return 1 / float(summed(feed, auto.rows_per_piece(feed), crew, self._curvature))
        first = self.count / self.total / self._squared_norm / 2
        return min(first, 4 / self.total if narrow else first * math.sqrt(feed.width / self.count))

    def _curvature(self, piece: Piece) -> float:
        """No less than the largest curvature that these rows give the error."""
        assert self.frame
        values: Floats = values_of(self.frame.carry(piece).block.rows)
        return float(shares_of(piece).max() * (np.sum(values * values) + 2 * len(piece.order)))
