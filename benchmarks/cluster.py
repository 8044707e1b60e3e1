"""The time of an epoch on one and two workers, and what parameter mixing does to the score."""

import time

import numpy as np
from distributed import LocalCluster

from neuronlab import train

from .timing import duration, noisy_plane, table, uneven

CASES = {"gradient": 4_000_000, "adaline": 4_000_000, "perceptron": 4_000_000, "backprop": 500_000}


def measured(rule, X, t, **where):
    moments = {}

    def progress(state):
        moments.setdefault(int(state.epochs), time.perf_counter())

    run = train(X, t > 0, rule=rule, max_epochs=5, seed=1, progress=progress, **where)
    return duration(np.median(np.diff(list(moments.values())))), f"{run.score:.4f}"


def run(options):
    X, t = noisy_plane(max(CASES.values()), 20, options.seed)
    X = uneven(X, options.seed)
    found = {rule: [measured(rule, X[:rows], t[:rows])] for rule, rows in CASES.items()}
    quiet = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    for workers in (1, 2):
        with LocalCluster(n_workers=workers, threads_per_worker=1, **quiet) as cluster:
            for rule, rows in CASES.items():
                found[rule].append(
                    measured(rule, X[:rows], t[:rows], scheduler=cluster.scheduler_address)
                )
    lines = [
        [rule, f"{CASES[rule]:,}", *(time for time, _ in own), own[0][1], own[2][1]]
        for rule, own in found.items()
    ]
    return table(
        ["Rule", "Rows", "No cluster", "1 worker", "2 workers", "Score alone", "On the cluster"],
        lines,
    )
