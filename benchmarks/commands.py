"""Whole processes: `neuronlab train` beside a pandas and scikit-learn script, and a cold start."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import polars as pl

import neuronlab

from .timing import duration, noisy_plane, race, table, timed, versus

SCRIPT = """
import sys, pandas
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
frame = pandas.read_csv(sys.argv[1])
X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
print(make_pipeline(StandardScaler(), Perceptron()).fit(X, y).score(X, y))
"""
TRAIN = [sys.executable, "-m", "neuronlab", "train"]


def process(*command, **options):
    return partial(subprocess.run, command, check=True, capture_output=True, **options)


def run(options):
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for rows, columns, target in ((150, 4, "1.25x"), (1_000_000, 20, "3x")):
            X, t = noisy_plane(rows, columns, options.seed)
            pl.DataFrame(X.round(4)).with_columns(label=(t > 0).astype(int)).write_csv(path)
            cells, _ = versus(
                process(*TRAIN, path), process(sys.executable, "-c", SCRIPT, path), seconds=8
            )
            lines.append([f"`train`, {rows:,} x {columns}, with its diagnosis", target, *cells])
        cold = timed(process(*TRAIN, "oblique", env=os.environ | {"NUMBA_CACHE_DIR": folder}))
        lines.append(["`train oblique`, from a cold cache", "10 s", duration(cold), "", ""])
    for rows in (2000, 20_000):
        X, t = noisy_plane(rows, 4, options.seed)
        done = partial(neuronlab.train, X, t, learning_rate=0.01, max_epochs=1)
        trace, report = race(
            lambda done=done: list(done().steps()), lambda done=done: done().to_html()
        )
        lines += [
            [f"{name}, {rows:,} rows", "linear", duration(time), "", ""]
            for name, time in (("Steps", trace), ("Report", report))
        ]
    return table(["Work", "Target", "Ours", "Script", "Speed"], lines)
