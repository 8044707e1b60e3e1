"""How everything is timed."""

import re
import statistics
import subprocess
import threading
import time
from pathlib import Path

import numpy as np


def race(*calls, seconds=1.0, rounds=3):
    """The median time of each call. They take turns, after one turn that is not counted."""
    for call in calls:
        call()
    times, began = [], time.perf_counter()
    while len(times) < rounds or (time.perf_counter() - began < seconds and len(times) < 200):
        times.append([timed(call) for call in calls])
    return [statistics.median(column) for column in zip(*times, strict=True)]


def timed(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"
    return None


def ratio(value):
    return f"{value:.1f}x" if value < 20 else f"{value:.0f}x"


def table(header, lines):
    return "\n".join(
        f"| {' | '.join(map(str, line))} |" for line in [header, ["---"] * len(header), *lines]
    )


def noisy_plane(rows, columns, seed, dtype=np.float64):
    """Standard normal inputs and a noisy linear target. Its sign is not separable."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, columns), dtype=dtype)
    w = rng.standard_normal(columns)
    return X, X @ (w / np.linalg.norm(w)).astype(dtype) + 0.3 * rng.standard_normal(rows)


def geometric_mean(values):
    return statistics.geometric_mean(values)


def versus(ours, theirs, **options):
    """Both times and their ratio, as cells of a table; and the ratio as a number."""
    mine, other = race(ours, theirs, **options)
    return [duration(mine), duration(other), ratio(other / mine)], other / mine


def uneven(X, seed):
    """Correlated columns in different units, as real tables have."""
    rng, width = np.random.default_rng(seed), X.shape[1]
    mix = np.eye(width) + rng.standard_normal((width, width)) / (2 * width**0.5)
    return X @ (mix * 10 ** rng.uniform(-1, 3, width)) + rng.uniform(-50, 50, width)


def peak_megabytes(command):
    """Run a command. Gives its time and its peak resident memory."""
    began = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        peak = 0
        reader = threading.Thread(target=process.stdout.read)
        reader.start()
        while reader.is_alive():  # `wait4` would count the memory of this process too
            found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            reader.join(0.05)
    assert process.returncode == 0, command
    return time.perf_counter() - began, peak * 1024 / 1e6
