"""`auto` for rows that arrive a batch at a time: the frame follows the moments seen so far."""

import math
from dataclasses import replace

import numpy as np

from . import auto
from .blocks import Floats, Piece, shares_of, values_of
from .conditioning import Aim, Conditioning, column_spreads, scaled, standardised, whitened
from .crew import Crew
from .feed import Feed
from .frame import WHITENED_WIDTH, Frame, NetworkFrame
from .hebbian import experience_of
from .moments import Moments
from .state import GAIN, LAG, PREVIOUS, WEIGHTS, State

GROWTH = 1.25
"""A frame that is costly to build is rebuilt each time the rows seen have grown by this factor."""


class Follower:
    """Sets the frame and the rate before each batch."""

    moments: Moments | None = None
    count = 0
    total = 0.0
    frame: Frame | None = None

    def admit(self, feed: Feed, crew: Crew, state: State) -> State:
        """The state, ready to learn from the batch `feed`."""
        moments = self.observe(feed, crew)
        self.count += feed.count
        self.total += feed.total
        return self._follow(moments, feed, crew, state)

    def observe(self, feed: Feed, crew: Crew | None = None) -> Moments:
        found = self._survey(feed, crew or Crew(threads=1))
        self.moments = found if self.moments is None else self.moments + found
        return self.moments

    def resume(
        self, moments: Moments, count: int, total: float, state: State, frame: Frame | None
    ) -> None:
        """Take up where a run on `count` rows with these moments ended, in this frame."""
        self.moments, self.count, self.total = moments, count, total

    def _survey(self, feed: Feed, crew: Crew) -> Moments:
        return auto.survey_columns(feed, crew)

    def _follow(self, moments: Moments, feed: Feed, crew: Crew, state: State) -> State:
        raise NotImplementedError


class NetworkFollower(Follower):
    """The weights stay as they are while the scales of inputs and targets settle under them."""

    def __init__(self, aim: Aim) -> None:
        self.aim = aim
        self._first = 0.0
        self._targets: Moments | None = None

    def resume(
        self, moments: Moments, count: int, total: float, state: State, frame: Frame | None
    ) -> None:
        super().resume(moments, count, total, state, frame)
        assert self.frame
        assert isinstance(frame, NetworkFrame)
        self.frame, inside = frame.entered(self.frame.leave(state.weights()))
        state.restart_at(inside)
        state.tally["rate"] /= 10  # the weights are good already
        if not state.plan["classes"]:
            self._targets = Moments(total, frame.centre, total * frame.gain**2)

    def _follow(self, moments: Moments, feed: Feed, crew: Crew, state: State) -> State:
        assert isinstance(self.frame, NetworkFrame)
        plain = scaled(moments, self.total, self.aim).frame
        frame = replace(self.frame, shift=plain.shift, scale=plain.scale, rest=None)
        if not state.plan["classes"]:
            found = auto.target_moments(feed, crew)
            self._targets = found if self._targets is None else self._targets + found
            frame = frame.for_targets(self._targets, self.aim.centred)
        self.frame, state.model[GAIN, 0, : frame.sizes[-1]] = frame, frame.gain
        # With no epoch to judge, the step declines with the number of updates.
        self._first = self._first or float(state.tally["rate"])
        state.tally["rate"] = self._first / math.sqrt(1 + state.tally["seen"] / 50)
        return state


class HebbianFollower(Follower):
    def __init__(self, competes: bool) -> None:
        self.competes = competes

    def resume(
        self, moments: Moments, count: int, total: float, state: State, frame: Frame | None
    ) -> None:
        super().resume(moments, count, total, state, frame)
        units = state.model.shape[1]
        spread = 1 / units if self.competes else column_spreads(moments, total)[1].mean()
        experience_of(state)[:], state.tally["seen"] = total * spread, count

    def _follow(self, moments: Moments, feed: Feed, crew: Crew, state: State) -> State:
        assert self.frame
        weights = self.frame.leave(state.weights())
        self.frame, inside = standardised(moments, self.total, self.competes).entered(weights)
        inside[:, -1] = 0.0
        state.restart_at(inside)
        state.plan["amnesia"] = 2.0
        return state


class LayerFollower(Follower):
    def __init__(self, aim: Aim) -> None:
        self.aim = aim
        self._framed_at = 0
        self._squared_norm = 1.0

    def _survey(self, feed: Feed, crew: Crew) -> Moments:
        return auto.survey(feed, crew)

    def _follow(self, moments: Moments, feed: Feed, crew: Crew, state: State) -> State:
        # The step of a batch rule is safe only in a frame that has seen this very batch.
        if self.reframes_at(self.count) or state.plan["batch"]:
            state = self._reframed(self._conditioning(moments, feed.width), feed, state)
        if not state.plan["threshold"]:
            state.tally["rate"] = self._rate(feed, crew, state)
        return state

    def reframes_at(self, count: int) -> bool:
        return count >= GROWTH * self._framed_at

    def _conditioning(self, moments: Moments, width: int) -> Conditioning:
        if width > WHITENED_WIDTH:
            return scaled(moments, self.total, self.aim)
        return whitened(moments, replace(self.aim, doubt=(width / self.count) ** 2), None)

    def _reframed(self, conditioning: Conditioning, feed: Feed, old: State) -> State:
        before, weights = self.frame, old.weights()
        start = before.leave(weights) if before else weights
        state, frame = auto.steered(old.plan, start, conditioning, feed, 0.0)
        state.plan["steered"] = state.plan["patience"] = 0
        if before and self._framed_at and state.plan["threshold"]:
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
            return 1 / float(
                feed.summed(auto.rows_per_piece(feed, self.frame), crew, self._curvature)
            )
        return self.row_rate(feed.width, narrow)

    def row_rate(self, width: int, narrow: bool) -> float:
        first = self.count / self.total / self._squared_norm / 2
        return min(first, 4 / self.total if narrow else first * math.sqrt(width / self.count))

    def _curvature(self, piece: Piece) -> float:
        """No less than the largest curvature that these rows give the error."""
        assert self.frame
        values: Floats = values_of(self.frame.carry(piece).block.rows)
        return float(shares_of(piece).max() * (np.sum(values * values) + 2 * len(piece.order)))
