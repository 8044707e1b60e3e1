"""Training, then scoring on rows that were kept out of it."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.origin import Origin
from ..data.table import Table
from ..engine.blocks import Array
from ..experiment.kinds import Number, Whole
from ..experiment.plans import completed
from ..experiment.running import Watch
from ..experiment.scores import HeldOut, score_of
from ..experiment.settings import Settings, read
from ..experiment.splits import dealt, share_of
from ..text import InputError
from .run import Run
from .training import examples_of, needs_no_labels, run_checked, table_at

MOST_FOLDS = 1000


def evaluate(
    X: Any,
    y: Any = None,
    *,
    test: Any = None,
    holdout: float | str | None = None,
    folds: int | str | None = None,
    progress: Any = None,
    cancel: Any = None,
    **settings: Any,
) -> Run:
    """Like `train`, with scores on other rows in `run.held_out`. Give one of:

    - `test`: a file or table with the same columns, or a pair `(X, y)`;
    - `holdout`: a share of the rows, which the run does not learn from;
    - `folds`: a number of folds to cross-validate on. The run itself learns from all rows.

    Filling and encoding are learned on the training part alone.
    """
    asked = {"test": test, "holdout": holdout, "folds": folds}
    return evaluated(X, y, Settings.checked(**settings), Watch(progress, cancel), asked)


def evaluated(X: Any, y: Any, checked: Settings, watch: Watch, asked: dict[str, Any]) -> Run:
    test, holdout, folds = map(asked.get, ("test", "holdout", "folds"))
    if sum(value is not None for value in asked.values()) != 1:
        raise InputError("errors.one_evaluation")
    X, y = (table_at(X, y, checked), None) if isinstance(X, str | os.PathLike) else (X, y)
    examples = examples_of(X, y, None, checked)
    checked = completed(checked, examples)
    if needs_no_labels(checked):
        raise InputError("errors.needs_labels", rule=checked.rule)
    classification = examples.classes is not None
    if test is not None:
        return tested(run_checked(examples, checked, watch), test)

    if examples.feed:
        raise InputError("tables.not_streamed", what="folds" if holdout is None else "holdout")
    from ..data.reading import split

    table = X if isinstance(X, Table) else _table(X, examples)
    rows, seed = np.arange(examples.count, dtype=np.uint32), checked.seed or 0
    if holdout is not None:
        asked["holdout"] = share = read("holdout", holdout, Number(0, 1, strict=True))
        parts = [share_of(rows, examples, share, seed)]
    else:
        asked["folds"] = count = read("folds", folds, Whole(2, min(MOST_FOLDS, examples.count)))
        order = dealt(rows, examples, seed)
        parts = [np.sort(order[fold::count]) for fold in range(count)]

    pairs: list[tuple[Array, Array]] = []
    for part in parts:
        if len(part) == len(rows):
            raise InputError("errors.too_few_to_hold_out", rows=len(rows))
        training, inputs = split(table, np.delete(rows, part), part)
        own = examples_of(training, None, None, checked)
        run = run_checked(own if table is X else replace(own, origin=None), checked, watch)
        if run.stop in _UNUSABLE:
            return run
        pairs.append((table.y[part], run.model.predict(inputs)))
    targets, predictions = map(np.concatenate, zip(*pairs, strict=True))
    if holdout is not None:
        return _with(run, HeldOut("holdout", targets, predictions, classification), asked)
    scores = [score_of(*pair, classification) for pair in pairs]
    held_out = HeldOut("folds", targets, predictions, classification, scores)
    return _with(run_checked(examples, checked, watch), held_out, asked)


_UNUSABLE = ("diverged", "cancelled")


def tested(run: Run, test: Any) -> Run:
    return _with(run, None if run.stop in _UNUSABLE else run.test(test), {"test": test})


def _with(run: Run, held_out: HeldOut | None, asked: dict[str, Any]) -> Run:
    run.held_out = held_out
    run.evaluation = {name: v for name, v in asked.items() if isinstance(v, str | int | float)}
    return run


def _table(X: Any, examples: Any) -> Table:
    targets = examples.block.targets
    y = targets[:, 0] if examples.flat else targets
    y = y if examples.classes is None else examples.classes[y.astype(int)]
    return Table(examples.matrix(), y, examples.names, examples.task, Origin("", []))
