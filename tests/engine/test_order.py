import naive
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from neuronlab import dataset, train
from neuronlab.engine.order import shuffled


def rows(count):
    return np.arange(count, dtype=np.uint32)


def test_the_reference_generator_is_splitmix64():
    assert naive.splitmix(0, 0) == 0xE220A8397B1DCDAF


def test_the_order_is_pinned_so_that_saved_experiments_replay():
    assert shuffled(rows(10), 1, 1).tolist() == [2, 7, 9, 1, 5, 0, 8, 4, 3, 6]
    assert shuffled(rows(10), 4294967295, 1000).tolist() == [7, 6, 3, 1, 2, 5, 0, 8, 9, 4]


@given(st.integers(0, 2**32 - 1), st.integers(1, 10**9), st.integers(1, 200))
def test_the_order_is_the_documented_function(seed, epoch, count):
    assert shuffled(rows(count), seed, epoch).tolist() == naive.order(seed, epoch, count)


def test_every_order_is_as_likely():
    orders = [tuple(shuffled(rows(3), 7, epoch)) for epoch in range(1, 6001)]
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6
    assert abs(counts - 1000).max() < 100


def test_random_starting_weights_come_from_stream_zero():
    step = next(train(dataset("and"), weights="random", learning_rate=1, seed=5).steps())
    drawn = [(naive.splitmix(naive.splitmix(5, 0), i) >> 11) / 2**52 - 1 for i in range(3)]
    assert [*step.weights_before[0], step.bias_before[0]] == [0.1 * value for value in drawn]
