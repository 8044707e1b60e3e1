"""How everything is timed."""

import statistics
import time

import numpy as np


def race(*calls, seconds=2.0, rounds=3):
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
