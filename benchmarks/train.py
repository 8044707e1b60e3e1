"""Whole `train` calls with a typed rate, beside scikit-learn, for equal shuffled epochs."""

from functools import partial

from sklearn.linear_model import Perceptron, SGDRegressor

from neuronlab import train

from .timing import duration, noisy_plane, race, ratio, table

SHAPES = [(1000, 10, 10), (1000, 10, 1000), (1_000_000, 20, 5), (50_000, 500, 5)]


def run(options):
    lines = []
    for rows, columns, epochs in SHAPES:
        X, t = noisy_plane(rows, columns, options.seed)
        rate, equal = 0.05 / columns, {"max_iter": epochs, "tol": None, "penalty": None}
        for rule, y, peer in (
            ("perceptron", t > 0, Perceptron(eta0=2 * rate, **equal)),
            ("adaline", t, SGDRegressor(learning_rate="constant", eta0=rate, **equal)),
        ):
            call = partial(train, X, y, rule=rule, learning_rate=rate, max_epochs=epochs, seed=1)
            ours, theirs = race(call, partial(peer.fit, X, y))
            result = call()
            assert result.epochs == peer.n_iter_ == epochs
            times = duration(ours), duration(theirs), ratio(theirs / ours)
            scores = f"{result.score:.2f} / {peer.score(X, y):.2f}"
            lines.append([rule, f"{rows:,} x {columns}", epochs, *times, scores])
    return table(["Rule", "Shape", "Epochs", "Ours", "scikit-learn", "Speed", "Scores"], lines)
