"""The routes of the server."""

from importlib.resources import files
from typing import Any, Literal

import numpy as np
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from ..api.sources import with_preset
from ..api.training import examples_of, train
from ..data.builtin import NAMES, dataset
from ..data.table import Table
from ..diagnosis.summary import closing_lines
from ..engine.rules import RULES
from ..experiment.settings import Settings
from ..figures.curves import curves
from ..figures.style import numbers
from ..storage.page import PLOTLY
from ..text import LANGUAGES, NeuronlabError, catalogue
from .guard import Guard


class Asked(BaseModel):
    data: str
    settings: dict[str, Any] = {}
    language: Literal["en", "fr"] = "en"


def build_app(opened: Table) -> FastAPI:
    app = FastAPI(title="neuronlab", docs_url=None, redoc_url=None)
    app.add_middleware(Guard)

    def table_of(name: str) -> Table:
        return opened if name == opened.source else dataset(name)

    @app.exception_handler(NeuronlabError)
    def refuse(request: Request, error: NeuronlabError) -> JSONResponse:
        return JSONResponse({"error": {code: error.message.text(code) for code in LANGUAGES}}, 400)

    @app.get("/api/setup")
    def setup() -> dict[str, Any]:
        return {
            "words": {name: catalogue(name) for name in ("page", "labels", "help", "datasets")},
            "datasets": list(dict.fromkeys([*NAMES, opened.source])),
            "opened": opened.source,
            "rules": list(RULES)[:5],
        }

    @app.post("/api/data")
    def data(asked: Asked) -> dict[str, Any]:
        table = table_of(asked.data)
        examples = examples_of(table, None, None, Settings())
        return {
            "inputs": table.inputs or [],
            "targets": table.targets,
            "points": numbers(examples.dense(np.arange(examples.count))),
            "values": numbers(examples.block.targets[:, 0]),
            "classes": None if examples.classes is None else list(map(str, examples.classes)),
            "preset": table.preset,
        }

    @app.post("/api/run")
    def run(asked: Asked) -> dict[str, Any]:
        table = table_of(asked.data)
        Settings.checked(**asked.settings)
        run = train(table, **with_preset(table, asked.settings)[0])
        return {
            **run.to_dict(asked.language),
            "outputs": run.outputs,
            "summary": [line.text(asked.language) for line in closing_lines(run)],
            "frames": {
                "epochs": run.history.weight_epoch.tolist(),
                "layers": numbers([*run.history.layers[:-1], run.model.layer]),
            },
            "curves": curves(run, asked.language),
            "mse_curve": curves(run, asked.language, ("mse",)),
        }

    @app.get("/plotly.min.js", include_in_schema=False)
    def plotly() -> FileResponse:
        return FileResponse(str(PLOTLY))

    app.mount("/", StaticFiles(directory=str(files(__package__) / "page"), html=True))
    return app
