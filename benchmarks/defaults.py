"""Default settings beside scikit-learn's, as it comes and behind a scaler."""

import statistics

import numpy as np
from sklearn import datasets
from sklearn.linear_model import Perceptron, SGDRegressor
from sklearn.model_selection import RepeatedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import neuronlab

from .timing import duration, table, timed

BUNDLED = ["iris", "wine", "breast_cancer", "digits", "diabetes"]
PUBLIC = {
    # Tables of a Belgian course, published in jordan-meurant/Tensorflow_labs
    "table_2_9.csv": {},
    "table_2_10.csv": {},
    "table_2_11.csv": {},
    "table_3_1.csv": {"target": "3,4,5"},
    "table_4_12.csv": {},
    "table_4_17.csv": {},
    "sonar.csv": {},  # Gorman and Sejnowski, UCI
    "breast-cancer-wisconsin.data": {"ignore": 1},  # Wolberg, UCI
    "auto-insurance.csv": {},  # Swedish Committee on Analysis of Risk Premium
    "winequality-red.csv": {"task": "regression"},  # Cortez et al., 2009
    "penguins.csv": {"target": "species"},  # Horst, Hill and Gorman
    "azodyn.csv": {"target": "Rdt"},  # F. Husson
    "Temp_Tunisie.csv": {},  # F. Husson
    "in.dta.txt": {},  # Abu-Mostafa, Learning From Data
    "ENB2012_data.xlsx": {"target": "Y1", "ignore": "Y2"},  # Tsanas and Xifara, UCI
    "heart_scale": {},  # LIBLINEAR
}


def data_sets(folder):
    for name in BUNDLED:
        raw = {"scaled": False} if name == "diabetes" else {}
        yield name, *getattr(datasets, f"load_{name}")(return_X_y=True, **raw), name == "diabetes"
    for name, options in PUBLIC.items() if folder else []:
        found = neuronlab.read_table(folder / name, **options)
        X = found.X.toarray() if hasattr(found.X, "toarray") else found.X
        yield name, X, found.y, found.task == "regression"


def contenders(regression, seed):
    ours = neuronlab.AdalineRegressor if regression else neuronlab.Perceptron
    peer = SGDRegressor if regression else Perceptron
    scaled = make_pipeline(StandardScaler(), peer(random_state=seed))
    return ours(random_state=seed), peer(random_state=seed), scaled


def measured(model, X, y, training, held_out):
    seconds = timed(lambda: model.fit(X[training], y[training]))
    return model.score(X[training], y[training]), model.score(X[held_out], y[held_out]), seconds


def scores(training, held_out):
    return " / ".join(f"{v:.3f}" if v > -10 else f"{v:.0e}" for v in (training, held_out))


def run(options):
    lines, means = [], []
    for name, X, y, regression in data_sets(options.data):
        folds = RepeatedKFold(n_splits=5, n_repeats=4, random_state=options.seed).split(X)
        found = np.array(
            [
                [measured(model, X, y, *fold) for model in contenders(regression, seed)]
                for seed, fold in enumerate(folds)
            ]
        )
        means.append(found[..., :2].mean(axis=0))
        times = [duration(statistics.median(column)) for column in found[..., 2].T]
        cells = [f"{scores(*mean)}, {time}" for mean, time in zip(means[-1], times, strict=True)]
        lines.append([name + " (R²)" * regression, *cells])
    lines.append(["**Mean**", *(f"**{scores(*mean)}**" for mean in np.mean(means, axis=0))])
    return table(["Data", "neuronlab", "scikit-learn", "scikit-learn, scaled"], lines)
