"""A run as a model file. `docs/models.md` describes the format."""

import math
from dataclasses import asdict
from typing import Any, Literal

import numpy as np
from pydantic import NonNegativeInt, StrictBool, StrictFloat, StrictInt, StrictStr

from ..data.origin import Origin
from ..engine.history import Recorder, extremes
from ..engine.state import EPOCH, MSE
from ..experiment.history import History
from ..experiment.model import Model
from ..experiment.outcome import Outcome
from ..experiment.settings import Settings
from ..text import InputError
from .documents import Strict, damaged, validated

KEPT_EPOCHS = 500
_RESULTS = (
    "stop",
    "epochs",
    "updates",
    "rows",
    "total",
    "mse",
    "errors",
    "score",
    "kept",
    "conditioning",
)


class Layer(Strict):
    weights: list[list[StrictFloat]]
    bias: list[StrictFloat]


class Result(Strict):
    stop: Literal["no_errors", "min_error", "settled", "max_epochs", "cancelled"]
    epochs: NonNegativeInt
    updates: NonNegativeInt
    rows: NonNegativeInt
    total: float
    mse: float
    errors: NonNegativeInt | None
    score: float
    kept: Literal["last", "best", "averaged"]
    conditioning: Literal["whitened", "scaled"] | None


class StoredRun(Strict):
    layers: list[Layer]
    inputs: list[str] | None
    classes: list[StrictBool] | list[StrictInt] | list[StrictFloat] | list[StrictStr] | None
    flat: bool
    float32: bool
    settings: dict[str, Any]
    data: Origin | None
    result: Result
    history: list[tuple[NonNegativeInt, float, NonNegativeInt, NonNegativeInt, float]]


def run_to_document(run: Outcome) -> dict[str, Any]:
    if run.stop == "diverged":
        raise InputError("storage.diverged")
    classes = None if run.classes is None else run.classes.tolist()
    for label in classes or []:
        if not isinstance(label, str | int | float):
            raise InputError("storage.label", label=label)
    lines = run.history.lines
    if len(lines) > KEPT_EPOCHS:
        lines = lines[
            extremes(lines[:, EPOCH], lines[:, MSE], math.ceil(2 * run.epochs / KEPT_EPOCHS))
        ]
    return {
        "kind": "neurons",
        "layers": [{"weights": run.weights.tolist(), "bias": run.bias.tolist()}],
        "inputs": run.model.names,
        "classes": classes,
        "flat": run.model.flat,
        "float32": bool(run.model.single),
        "settings": vars(run.settings),
        "data": run.origin and asdict(run.origin),
        "result": {name: getattr(run, name) for name in _RESULTS},
        "history": [[int(e), mse, int(n), int(u), rate] for e, mse, n, u, rate in lines.tolist()],
    }


def run_from_document(document: dict[str, Any], name: str) -> Outcome:
    stored = validated(StoredRun, document, name)
    try:
        settings = Settings.checked(**stored.settings)
    except (InputError, TypeError):
        raise damaged(name, "settings") from None
    try:
        (layer,) = (np.column_stack([np.array(p.weights, ndmin=2), p.bias]) for p in stored.layers)
    except ValueError:
        raise damaged(name, "layers") from None
    classes = None if stored.classes is None else np.array(stored.classes)
    tie_rate = 0.0 if settings.auto else float(settings.learning_rate)
    model = Model(
        layer, classes, stored.inputs, stored.flat, settings.tie, tie_rate, stored.float32
    )
    for field, fine in _consistency(stored, settings, model).items():
        if not fine:
            raise damaged(name, field)
    recorder = Recorder(layer.shape)
    recorder.restore(np.array(stored.history, dtype=float).reshape(-1, 5), layer)
    return Outcome(
        settings=settings,
        model=model,
        history=History(recorder, None),
        origin=stored.data,
        **stored.result.model_dump(),
    )


def _consistency(stored: StoredRun, settings: Settings, model: Model) -> dict[str, bool]:
    classes, outputs = stored.classes, len(model.layer)
    neurons = {0: 0, 1: 0, 2: 1}.get(len(classes or []), len(classes or []))
    prepared = stored.data and stored.data.preparation
    columns = prepared.columns if prepared and prepared.first_index is None else None
    positions = [*prepared.targets, *(c.position for c in prepared.columns)] if prepared else []
    return {
        "layers": model.width > 0,
        "settings": None not in (settings.rule, settings.task),
        "inputs": stored.inputs is None or len(stored.inputs) == model.width,
        "classes": classes is None or (len(set(classes)) == len(classes) and outputs == neurons),
        "result": (stored.result.errors is None) == (classes is None),
        "data": not prepared
        or (
            prepared.first_index in (None, 0, 1)
            and all(0 <= position < len(prepared.names) for position in positions)
            and (columns is None or sum(len(column.fill) for column in columns) == model.width)
            and all(len(c.fill) == len(c.inputs) for c in prepared.columns)
        ),
    }
