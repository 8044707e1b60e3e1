"""Whole `fit` calls with a typed rate, beside scikit-learn, for equal shuffled epochs."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn import linear_model

from neuronlab import AdalineRegressor, Perceptron

from .timing import geometric_mean, noisy_plane, ratio, table, versus

EPOCHS = 10


def pairs(rate, epochs=EPOCHS, **more):
    """Our perceptron moves by twice its rate, since `t - o` is ±2."""
    ours = {"learning_rate": rate, "max_epochs": epochs, "random_state": 1}
    theirs = {"max_iter": epochs, "tol": None, "penalty": None, "random_state": 1}
    return {
        "perceptron": (
            Perceptron(**ours),
            linear_model.Perceptron(eta0=2 * rate, **theirs, **more),
        ),
        "adaline": (
            AdalineRegressor(**ours),
            linear_model.SGDRegressor(learning_rate="constant", eta0=rate, **theirs),
        ),
    }


def shapes(seed):
    """The corners of the range and the worst shape known, then shapes drawn from the seed."""
    rng, found = np.random.default_rng(seed), [(1000, 2), (1000, 1000), (5_000_000, 2), (25_000, 5)]
    while len(found) < 11:
        rows, columns = int(10 ** rng.uniform(3, 6.7)), int(10 ** rng.uniform(0.31, 3))
        found += [(rows, columns)] * (rows * columns <= 1e8)
    return sorted(found)


def run(options):
    lines, speeds = [], []
    cases = [
        (*shape, ("float64", "float32")[k % 2]) for k, shape in enumerate(shapes(options.seed))
    ]
    for rows, columns, kind in [*cases, (200_000, 30, "DataFrame")]:
        X, t = noisy_plane(
            rows, columns, options.seed, np.float32 if kind == "float32" else np.float64
        )
        X = pd.DataFrame(X).add_prefix("x") if kind == "DataFrame" else X
        for rule, (ours, peer) in pairs(0.05 / columns).items():
            # A tenth of the labels are flipped, so that the perceptron cannot finish early.
            y = (t > 0) ^ (np.arange(rows) % 10 == 0) if rule == "perceptron" else t
            cells, speed = versus(
                partial(ours.fit, X, y), partial(peer.fit, X, y), rounds=3 if rows < 1e6 else 1
            )
            assert ours.n_iter_ == peer.n_iter_
            speeds.append(speed)
            lines.append(
                [
                    rule,
                    f"{rows:,} x {columns}",
                    kind,
                    *cells,
                    f"{ours.score(X, y):.2f} / {peer.score(X, y):.2f}",
                ]
            )
    text = table(["Rule", "Shape", "Type", "Ours", "scikit-learn", "Speed", "Scores"], lines)
    return f"{text}\n\nGeometric mean {ratio(geometric_mean(speeds))}; lowest {ratio(min(speeds))}."
