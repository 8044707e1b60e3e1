import io
import json

import naive
import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix, r2_score

from neuronlab import InputError, evaluate, read_table


def test_leave_one_out_equals_its_closed_form():
    X, y = naive.noisy(20, 2)
    design = np.column_stack([X, np.ones(20)])
    hat = design @ np.linalg.pinv(design)
    predictions = y - (y - hat @ y) / (1 - np.diag(hat))
    run = evaluate(X, y, folds=20, rule="gradient")
    assert run.rows == 20
    assert run.held_out.score == pytest.approx(r2_score(y, predictions))
    assert run.held_out.to_dict()["residuals"]["mae"] == pytest.approx(abs(y - predictions).mean())


def test_a_holdout_keeps_the_classes_in_proportion():
    run = evaluate(*load_iris(return_X_y=True), holdout=0.2, rule="adaline", seed=1)
    labels, counts = run.held_out.confusion()
    assert (run.rows, labels, counts.sum(axis=1).tolist()) == (120, [0, 1, 2], [10, 10, 10])
    assert np.array_equal(counts, confusion_matrix(run.held_out.targets, run.held_out.predictions))


def test_nothing_of_the_held_out_rows_reaches_the_model():
    def trained(spoilt):
        rows = [f"{'' if i == 0 else i},{'ab'[i % 2]},{i + 0.5}" for i in range(20)]
        for i in spoilt:
            rows[i] = f"1000000,new,{i + 0.5}"
        return evaluate(read_table(io.StringIO("\n".join(["x,c,t", *rows]))), holdout=0.3, seed=3)

    clean = trained([])
    spoilt = trained((clean.held_out.targets - 0.5).astype(int))
    assert spoilt.origin.preparation == clean.origin.preparation
    assert np.array_equal(spoilt.weights, clean.weights)


def test_a_test_file_may_reorder_columns_and_bring_a_new_label(cli, tmp_path):
    (tmp_path / "a.csv").write_text("x,z,t\n1,0,low\n2,1,low\n8,0,high\n9,1,high\n")
    (tmp_path / "b.csv").write_text("T;Z;X\nLOW;0;0,5\nhigh;1;10\nmid;0;11\n;0;1\n")
    printed = cli("train", tmp_path / "a.csv", "--test", tmp_path / "b.csv", "--json").stdout
    assert json.loads(printed)["held_out"] == {
        "method": "test",
        "rows": 3,
        "score": 2 / 3,
        "classes": ["high", "low", "mid"],
        "confusion": [[1, 0, 0], [0, 1, 0], [1, 0, 0]],
    }


@pytest.mark.parametrize(
    ("given", "message"),
    [({}, "exactly one"), ({"holdout": 20}, "between 0 and 1"), ({"folds": 5}, "from 2 to 4")],
)
def test_bad_requests(given, message):
    with pytest.raises(InputError, match=message):
        evaluate(naive.BINARY, naive.AND, **given)
