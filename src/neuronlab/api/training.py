"""`train`: from an experiment to a run."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..data.examples import Examples
from ..data.table import Table
from ..engine.blocks import Floats
from ..engine.rules import RULES
from ..experiment.running import Progress, Watch, run_experiment
from ..experiment.settings import Settings
from .compiling import announce_compiling, warm_up
from .run import Run


def train(
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    progress: Callable[[Progress], None] | None = None,
    cancel: threading.Event | None = None,
    **settings: Any,
) -> Run:
    """Train neurons on the rows of `X` and the targets `y`, or on a `Table`.

    The settings are `rule`, `learning_rate`, `max_epochs`, `min_error`, `shuffle`, `seed` and the
    others of `Settings`. `progress` is called every few milliseconds. Setting the event `cancel`
    ends the run with the weights of its last whole epoch.

    A run that diverges is returned like any other, because it is worth looking at.

    >>> run = train([[100], [200], [300], [400]], [201, 401, 601, 801])
    >>> run.rule, run.weights.round(3).tolist(), run.bias.round(3).tolist()
    ('adaline', [[2.0]], [1.0])
    """
    checked = Settings.checked(**settings)
    examples = examples_of(X, y, sample_weight, checked)
    return run_checked(examples, checked, Watch(progress, cancel))


def run_checked(
    examples: Examples, settings: Settings, watch: Watch, weights: Floats | None = None
) -> Run:
    run = Run(**vars(run_experiment(examples, settings, watch, weights)))
    if announce_compiling.cache_info().currsize and run.stop != "cancelled":
        warm_up()
    return run


def wants_classes(settings: Settings) -> bool:
    return settings.rule is not None and RULES[settings.rule].threshold


def needs_no_labels(settings: Settings) -> bool:
    return settings.rule is not None and RULES[settings.rule].family == "hebbian"


def task_for(settings: Settings) -> str | None:
    """The task to read a table for."""
    return "unlabelled" if needs_no_labels(settings) else settings.task


def examples_of(X: Any, y: Any, sample_weight: Any, settings: Settings) -> Examples:
    table = X if isinstance(X, Table) else None
    if table:
        X, y = table
    if needs_no_labels(settings):
        names_units = settings.rule == "competitive" and (not table or table.task != "regression")
        examples = Examples.unlabelled(X, y if names_units else None, sample_weight)
    else:
        task = settings.task or (table.task if table else None)
        examples = Examples.checked(X, y, sample_weight, task, wants_classes(settings))
    if table is None:
        return examples
    return replace(
        examples, names=table.inputs, origin=table.origin, lines=table.lines, notices=table.notices
    )
