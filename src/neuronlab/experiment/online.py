"""Learning a batch at a time, for `partial_fit`."""

from dataclasses import replace

import numpy as np

from ..data.examples import Examples
from ..data.inputs import LARGEST, check_finite
from ..engine.auto import target_moments
from ..engine.crew import Crew, one_blas_thread
from ..engine.driver import Training
from ..engine.feed import MemoryFeed
from ..engine.judge import DIVERGENCE
from ..engine.moments import Moments
from ..engine.online import Follower
from ..engine.state import State, Stop
from .outcome import Outcome
from .planning import aim_for, mse_scale, plan_for, rule_of, starting_weights, typed
from .running import naming_broken_numbers, outcome_of
from .settings import Settings


class Online:
    """Each batch is one epoch of a run that never ends."""

    def __init__(
        self, first: Examples, settings: Settings, earlier: Outcome | None, moments: Moments | None
    ) -> None:
        """Start from zero, or go on from an `earlier` run whose inputs had these `moments`."""
        self.settings = settings
        plan = plan_for(replace(settings, early_stopping=False), first.class_count, first.dtype)
        plan["max_epochs"], plan["min_error"] = 2**62, 0.0
        start = (
            earlier.model.layer
            if earlier
            else starting_weights(settings, first.neurons, first.width)
        )
        self.follower = None
        if settings.auto:
            if first.classes is None and not (earlier or settings.freeze_bias):
                start[:, -1] = first.block.targets.mean(axis=0)
            count, total = (earlier.rows, earlier.total) if earlier and moments else (0, 0.0)
            self.follower = Follower(aim_for(settings, first.dtype), moments, count, total)
            self.state = State.starting_at(start, plan)
        else:
            self.state = typed(plan, start, settings)
        self.state.tally["epoch"] = earlier.epochs if earlier else 0
        self.state.tally["updates"] = earlier.updates if earlier else 0
        self._size = earlier.mse if earlier else 0.0
        self._corrected_at = 0

    def learn(self, batch: Examples) -> Outcome:
        """One pass over the batch. The outcome has the model so far, and the batch's scores."""
        check_finite(batch.block.rows, batch.names, LARGEST)
        feed = MemoryFeed(batch.block)
        with Crew() as crew, one_blas_thread, naming_broken_numbers(batch):
            if self.follower:
                self.state = self.follower.admit(feed, crew, self.state)
            plan, tally, _ = self.state
            plan["total"] = feed.total
            plan["mse_scale"] = mse_scale(self.settings, feed.total, batch.neurons)
            variance = 1.0
            if batch.classes is None:
                variance = float(target_moments(feed, crew).covariance.mean())
            if not (plan["threshold"] or self.follower):
                self._size = max(self._size, float(np.mean(batch.coded(feed.rows) ** 2)))
                plan["ceiling"] = DIVERGENCE * self._size
            frame = self.follower.frame if self.follower else None
            training = Training(feed, self.state, frame, crew)
            updates, tally["stop"] = tally["updates"], Stop.RUNNING
            training.run(until=int(tally["epoch"]) + 1)
            if tally["updates"] > updates:
                self._corrected_at = int(tally["seen"])
            if self.state.stop == Stop.RUNNING:
                tally["stop"] = Stop.MAX_EPOCHS
            kept, shown = "last", training
            if self._still_errs():
                kept, shown = "averaged", Training(feed, self.state.averaged(), frame, crew)
            scored = (kept, shown.score()[0], shown.weights())
            return outcome_of(training, scored, batch, self.settings, variance, None)

    def _still_errs(self) -> bool:
        """A threshold rule under `auto` shows its averaged weights until it stops erring."""
        plan, tally, _ = self.state
        recently = tally["seen"] - self._corrected_at < tally["seen"] / 20
        return bool(plan["averaged"] and recently and not rule_of(self.settings).single_epoch)
