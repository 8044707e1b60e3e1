"""From settings and examples to a training that is ready to run."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.examples import Examples
from ..engine import auto
from ..engine.blocks import Floats, Order
from ..engine.conditioning import Aim
from ..engine.crew import Crew
from ..engine.driver import Training
from ..engine.feed import NO_ROWS, Feed, MemoryFeed
from ..engine.frame import Frame
from ..engine.judge import DIVERGENCE
from ..engine.moments import Moments
from ..engine.order import shuffled, uniform
from ..engine.rules import RULES, Rule
from ..engine.state import PENALTY, Record, State, new_plan
from ..engine.ties import precision_of
from ..text import InputError
from .settings import Settings

RANDOM_WEIGHTS = 0.1
"""Small random starting weights lie within this of zero."""
MOST_WEIGHTS = 200_000_000


def completed(settings: Settings, examples: Examples) -> Settings:
    """The settings with every choice made: the task, the rule and the seed."""
    rule = settings.rule or ("perceptron" if examples.classes is not None else "adaline")
    if RULES[rule].threshold and examples.classes is None:
        raise InputError("errors.rule_needs_classes", rule=rule)
    # Six digits are easy to read out to a class.
    seed = secrets.randbelow(1_000_000) if settings.seed is None else settings.seed
    return replace(settings, rule=rule, task=examples.task, seed=seed)


def starting_weights(settings: Settings, neurons: int, inputs: int) -> Floats:
    """Shape (neurons, inputs + 1), with the bias last."""
    if neurons * inputs > MOST_WEIGHTS:
        raise InputError("errors.too_many_weights", count=neurons * inputs, most=MOST_WEIGHTS)
    start = np.zeros((neurons, inputs + 1))
    if settings.weights == "random":
        start[:] = RANDOM_WEIGHTS * uniform(settings.seed or 0, start.size).reshape(start.shape)
        start[:, -1] *= not settings.freeze_bias
    elif settings.weights is not None:
        given = len(settings.weights)
        if given not in (inputs, neurons * inputs):
            key = "errors.weight_count" if neurons == 1 else "errors.weight_count_many"
            raise InputError(key, given=given, inputs=inputs, neurons=neurons, all=neurons * inputs)
        start[:, :-1] = np.reshape(settings.weights, (-1, inputs))
    if settings.bias is not None:
        if len(settings.bias) not in (1, neurons):
            raise InputError("errors.bias_count", given=len(settings.bias), neurons=neurons)
        start[:, -1] = settings.bias
    return start


def plan_for(settings: Settings, classes: int, dtype: np.dtype[Any]) -> Record:
    """What the settings alone say of a plan."""
    rule = rule_of(settings)
    return new_plan(
        formula=rule.formula,
        threshold=rule.threshold,
        batch=rule.batch,
        classes=classes,
        learns_bias=not settings.freeze_bias,
        tie=settings.tie,
        tie_rate=0.0 if settings.auto else float(settings.learning_rate),
        precision=precision_of(np.dtype(float) if settings.auto else dtype),
        shuffle=settings.shuffle and not rule.batch,  # a sum has no order
        seed=settings.seed or 0,
        max_epochs=1 if rule.single_epoch else settings.max_epochs,
        min_error=settings.min_error,
        ceiling=np.inf,
        patience=settings.n_iter_no_change if settings.early_stopping else 0,
    )


def mse_scale(settings: Settings, total: float, neurons: int) -> float:
    return (0.5 if settings.half_mse else 1.0) / (total * neurons)


def aim_for(settings: Settings, dtype: np.dtype[Any], doubt: float = 0.0) -> Aim:
    return Aim(not settings.freeze_bias, settings.alpha, float(np.finfo(dtype).eps), doubt)


def rule_of(settings: Settings) -> Rule:
    return RULES[str(settings.rule)]


@dataclass(frozen=True)
class Start:
    """A run before its first epoch. It can be trained from any number of times."""

    feed: Feed
    state: State
    frame: Frame | None
    moments: Moments | None
    """Of the inputs, under `auto`."""
    variance: float
    """Of the regression targets."""

    def training(self, crew: Crew) -> Training:
        return Training(self.feed, self.state.copy(), self.frame, crew)


def prepare(examples: Examples, settings: Settings, crew: Crew, start: Floats | None) -> Start:
    """Set up a run of completed `settings`, from the weights `start` if they are given."""
    feed = MemoryFeed(examples.block, _held_out(examples, settings))
    dtype = examples.dtype
    chosen = start is not None or settings.weights is not None or settings.bias is not None
    if start is None:
        start = starting_weights(settings, examples.neurons, feed.width)
    plan = plan_for(settings, examples.class_count, dtype)
    plan["total"] = feed.total
    half = 0.5 if settings.half_mse else 1.0
    plan["mse_scale"] = mse_scale(settings, feed.total, len(start))
    mean, variance = np.zeros(len(start)), 1.0
    if examples.classes is None:
        targets = auto.target_moments(feed, crew)
        mean, variance = targets.mean, float(targets.covariance.sum()) / len(start)

    frame = moments = None
    if settings.auto:
        aim, moments = aim_for(settings, dtype), auto.survey(feed, crew)
        if not chosen and aim.centred:  # conditioning centres the targets too
            start[:, -1] = mean
        conditioning = auto.condition(feed, crew, moments, aim)
        state, frame = auto.steered(plan, start, conditioning, feed, variance)
        state.plan["averaged"] &= not rule_of(settings).single_epoch
    else:
        state = typed(plan, start, settings)
    if not plan["threshold"] and not settings.auto:
        size = half * (variance + float((mean * mean).sum()) / len(start))
        first = Training(feed, state, frame, crew).mse() if chosen else size
        state.plan["ceiling"] = DIVERGENCE * max(first, size)
    return Start(feed, state, frame, moments, variance)


def typed(plan: Record, start: Floats, settings: Settings) -> State:
    """The textbook: the rate as typed, on the data as given."""
    state = State.starting_at(start, plan)
    state.tally["rate"] = settings.learning_rate
    if settings.alpha and plan["batch"]:
        state.model[PENALTY, :, :-1] = settings.alpha
    else:
        state.plan["alpha"] = settings.alpha
    return state


def _held_out(examples: Examples, settings: Settings) -> Order:
    if not settings.early_stopping:
        return NO_ROWS
    rows = MemoryFeed(examples.block).rows
    held_out = share_of(rows, examples, settings.validation_fraction, settings.seed or 0)
    if not 0 < len(held_out) < len(rows):
        raise InputError("errors.too_few_to_hold_out", rows=len(rows))
    return held_out


def dealt(rows: Order, examples: Examples, seed: int) -> Order:
    """`rows` shuffled, then grouped by class: every nth of them makes a fair sample."""
    order = shuffled(rows, seed, 0)
    if examples.classes is None:
        return order
    return order[np.argsort(examples.block.targets[order, 0], kind="stable")]


def share_of(rows: Order, examples: Examples, share: float, seed: int) -> Order:
    """A share of `rows` drawn from the seed, with each class in proportion."""
    count = max(1, round(share * len(rows)))
    return np.sort(
        dealt(rows, examples, seed)[((np.arange(count) + 0.5) * len(rows) // count).astype(int)]
    )
