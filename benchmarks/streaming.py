"""A 4 GB table, beside pandas chunks fed to scikit-learn's `partial_fit`."""

import sys
import tempfile
from pathlib import Path

import polars as pl

from .commands import TRAIN
from .timing import duration, noisy_plane, peak_megabytes, ratio, table

SCRIPT = """
import sys, pandas
from sklearn.linear_model import SGDRegressor
model = SGDRegressor(learning_rate="constant", eta0=1e-4, penalty=None)
for epoch in range(int(sys.argv[2])):
    for chunk in pandas.read_csv(sys.argv[1], chunksize=100_000):
        model.partial_fit(chunk.iloc[:, :-1], chunk.iloc[:, -1])
"""


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        X, t = noisy_plane(500_000, 20, options.seed)
        header, rows = (
            pl.DataFrame(X.round(6)).with_columns(y=t.round(6)).write_csv().encode().split(b"\n", 1)
        )
        with path.open("wb") as file:
            file.writelines([header, b"\n", *[rows] * round(options.gigabytes * 1e9 / len(rows))])
        lines = []
        for epochs in ("1", "5"):
            peer = peak_megabytes([sys.executable, "-c", SCRIPT, path, epochs])[0]
            ours, memory = peak_megabytes([*TRAIN, path, "--rate", "1e-4", "--max-epochs", epochs])
            lines.append(
                [epochs, duration(ours), duration(peer), ratio(peer / ours), f"{memory:.0f} MB"]
            )
        ours, memory = peak_megabytes([*TRAIN, path])
        lines.append(["Defaults, to the end", duration(ours), "", "", f"{memory:.0f} MB"])
    return table(
        [f"Epochs on {options.gigabytes:g} GB", "Ours", "Peer", "Speed", "Our peak memory"], lines
    )
