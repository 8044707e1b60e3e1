import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import AND, BINARY
from scipy import sparse

from neuronlab import dataset, train

OBLIQUE = dataset("oblique")


def kinds(run):
    return [finding.kind for finding in run.diagnosis.findings]


def test_floor_and_limits_by_hand():
    found = train(BINARY, AND, rule="gradient", learning_rate=0.2).diagnosis
    assert (found.mse_floor, found.rate_limit) == pytest.approx((0.25, 0.313859), abs=1e-6)
    assert found.suggestion == {}
    halved = train(BINARY, AND, rule="adaline", half_mse=True).diagnosis
    assert (halved.mse_floor, halved.rate_limit) == pytest.approx((0.125, 2 / 3))
    assert train(BINARY, AND).diagnosis.mse_floor is None


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [3, 300])
@pytest.mark.parametrize("more", [{}, {"freeze_bias": True}, {"alpha": 2}])
def test_the_limit_of_gradient_is_the_exact_edge(store, width, more):
    X, y = naive.noisy(40, width)
    settings = {"rule": "gradient", "sample_weight": np.arange(40) % 3, "max_epochs": 3000, **more}
    limit = train(store(X + 1), y, **settings).diagnosis.rate_limit
    stops = [train(X + 1, y, learning_rate=f * limit, **settings).stop for f in (0.995, 1.005)]
    assert stops == ["max_epochs", "diverged"]


@given(st.integers(0, 10**6), st.sampled_from(["gradient", "adaline"]), st.floats(-7, 1))
def test_following_the_suggestions_reaches_the_floor(seed, rule, power):
    X, y = naive.noisy(30, 3, seed)
    X = X * np.random.default_rng(seed).uniform(0.3, 5, 3) + seed % 7
    run = train(X, y, rule=rule, learning_rate=10**power, min_error=1e-4, seed=seed)
    assert run.diagnosis.mse_floor == pytest.approx(naive.least_squares(X, y)[1])
    assert "unreachable" in kinds(run)
    again = train(X, y, **vars(run.settings) | run.diagnosis.suggestion)
    assert again.stop == "min_error"


@pytest.mark.parametrize(("rule", "within"), [("gradient", 1), ("adaline", 60)])
def test_the_estimate_of_epochs_still_needed(rule, within):
    settings = {"rule": rule, "learning_rate": 0.001, "min_error": 0.17, "seed": 1}
    early, whole = (train(OBLIQUE, max_epochs=epochs, **settings) for epochs in (500, 3000))
    assert 500 + early.diagnosis.epochs_needed == pytest.approx(whole.epochs, abs=within)


def test_wavering_is_named_only_near_the_limit():
    def wavers(rate):
        runs = (
            train(OBLIQUE, rule="adaline", learning_rate=rate, seed=seed, **OBLIQUE.preset)
            for seed in range(10)
        )
        return sum("wavering" in kinds(run) for run in runs)

    assert (wavers(0.002), wavers(0.023)) == (0, 10)


def test_timestamps_get_auto_suggested():
    x = 1.7e9 + 3600 * np.arange(50.0)[:, None]
    y = np.arange(50.0) / 2
    run = train(x, y, learning_rate=0.01)
    assert {"scaling", "use_auto"} <= set(kinds(run))
    assert train(x, y, **run.diagnosis.suggestion).score > 0.9999
