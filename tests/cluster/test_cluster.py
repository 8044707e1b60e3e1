"""Real worker processes, on loopback."""

import json
import os
import signal
import sys

import naive
import numpy as np
import pandas as pd
import pytest

from neuronlab import InputError, dataset, sweep, train

distributed = pytest.importorskip("distributed")
da, dd = pytest.importorskip("dask.array"), pytest.importorskip("dask.dataframe")
X, T = naive.noisy(8000, 5)
X = X * [1, 10, 100, 1, 0.1] + 3


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize("rate", [1e-9, "auto"])
def test_gradient_equals_the_one_machine_result(client, rate):
    settings = {
        "rule": "gradient",
        "learning_rate": rate,
        "max_epochs": 5,
        "sample_weight": np.arange(8000) % 3,
    }
    alone = train(X, T, **settings)
    for run in (
        train(da.from_array(X, (1100, 2)), da.from_array(T, 3000), **settings),
        train(X, T, scheduler=client.scheduler.address, **settings),
    ):
        assert (run.fed, run.rows) == ("cluster", alone.rows)
        assert np.allclose(run.model.layer, alone.model.layer, rtol=1e-8, atol=0)
        assert run.mse == pytest.approx(alone.mse)


@pytest.mark.parametrize("rule", ["perceptron", "adaline", "backprop"])
def test_mixing_scores_like_the_sequential_rule_on_a_frame_sorted_by_class(client, rule):
    frame = (
        pd.DataFrame(X, columns=list("abcde"))
        .assign(label=np.where(T > 0, "yes", "no"))
        .sort_values("label")
    )
    spread = dd.from_pandas(frame.reset_index(drop=True), npartitions=4)
    run = train(spread[list("abcde")], spread["label"], rule=rule, max_epochs=8, seed=1)
    assert run.score > train(X, T > 0, rule=rule, max_epochs=8, seed=1).score - 0.01
    assert np.mean(run.predict(frame) == frame["label"]) == pytest.approx(run.score)
    assert "different algorithm" in run.summary()


def test_mixing_is_the_mean_of_the_blocks(client):
    x, t = X[:1000] / 100, T[:1000]
    run = train(
        x, t, learning_rate=0.01, shuffle=False, max_epochs=1, scheduler=client.scheduler.address
    )
    blocks = [np.append(*naive.neuron("adaline", x[k::2], t[k::2], 0.01, 1)) for k in range(2)]
    assert np.allclose(run.model.layer[0], np.mean(blocks, axis=0))


@pytest.mark.parametrize("spread", [False, True])
def test_killing_a_worker_changes_nothing(client, spread):
    data = (da.from_array(X, (2000, -1)), da.from_array(T, 2000)) if spread else (X, T)
    settings = {
        "learning_rate": 1e-6,
        "max_epochs": 6,
        "seed": 1,
        "scheduler": client.scheduler.address,
    }
    client.wait_for_workers(2)
    victims = list(client.run(os.getpid).values())[:1]

    def kill(state):
        if state.epochs >= 2 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    assert np.array_equal(
        train(*data, progress=kill, **settings).weights, train(*data, **settings).weights
    )
    assert not victims


def test_sweeps_spread_and_broken_numbers_are_placed(client):
    grid = {"rules": "adaline", "rates": [0.005, 0.05], "seeds": 6, "min_error": 0.17}
    assert sweep(dataset("oblique"), scheduler=client.scheduler.address, **grid) == sweep(
        dataset("oblique"), **grid
    )
    broken = X.copy()
    broken[5000, 2] = np.nan
    with pytest.raises(InputError, match="row 5001, column 3"):
        train(da.from_array(broken, (1000, -1)), T)


def test_the_command_starts_its_own_workers_or_says_what_to_install(cli, monkeypatch):
    assert (
        json.loads(cli("train", "line", "--workers", 1, "--max-epochs", 8, "--json").stdout)[
            "score"
        ]
        > 0.9
    )
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert ".[cluster]" in cli("train", "line", "--workers", 2, status=2).stderr
