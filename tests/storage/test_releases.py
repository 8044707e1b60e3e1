"""What earlier releases wrote, and what a kill leaves behind."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from neuronlab import load, repeat

FIXTURES = Path(__file__).parent / "fixtures"
CENTRES = [[2, 2], [6, 2.5], [3.5, 6]]


def test_version_1_models_of_every_kind_open():
    for kind in ("network", "clusters"):
        assert load(FIXTURES / f"{kind}-1.json").predict(CENTRES).tolist() == ["A", "B", "C"]
    axes = load(FIXTURES / "components-1.json")
    assert np.allclose(axes.predict(CENTRES) @ axes.weights + axes.model.mean, CENTRES)
    assert load(FIXTURES / "gates-1.json").predict([[0, 1], [1, 1]]).tolist() == [1, 0]
    assert load(FIXTURES / "filter-1.json").process([2, 0], [2, 1])[0].tolist() == [2, 1]


@pytest.mark.parametrize(
    "source",
    [
        FIXTURES / "experiment-1.json",
        "http://lab/#v=1&data=and&rule=perceptron&learning_rate=0%2C5&shuffle=false&ran=1&hide=rule",
        "http://lab/#v=1&points=[[1,1,1],[1,0,-1],[0,1,-1],[0,0,-1]]&learning_rate=0.5&shuffle=false",
        "http://lab/#v=1&table=1,1,1%0A1,0,0%0A0,1,0%0A0,0,0&learning_rate=0.5&shuffle=false",
    ],
)
def test_version_1_experiments_give_the_worked_example(source):
    assert repeat(source).model.layer.tolist() == [[1, 2, -2]]


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(tmp_path):
    (path := tmp_path / "model.json").write_text("earlier")
    script = """
import os, sys
from neuronlab.storage.writing import replacing
with replacing(sys.argv[1]) as file:
    file.write(b"half of a")
    file.flush()
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == "earlier"
