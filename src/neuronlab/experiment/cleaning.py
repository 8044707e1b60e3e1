"""A filter's two jobs on a whole recording: cancelling noise, and predicting the next sample."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..data.signals import Recording
from ..engine.blocks import Floats
from ..text import InputError, Message, NeuronlabError
from .filters import Filter

SNAPSHOTS = 100


@dataclass(frozen=True)
class Filtered:
    recording: Recording
    output: Floats
    """The estimate of the noise, or the prediction."""
    error: Floats
    """The cleaned signal, or what the prediction missed."""
    taps: Floats
    """The taps after each of `samples`."""
    samples: list[int]

    @property
    def predicts(self) -> bool:
        return self.recording.reference is None

    def to_dict(self) -> dict[str, Any]:
        signal, clean = self.recording.signal, self.recording.clean
        late = slice(len(signal) // 2, None)
        found = {
            "mode": "predict" if self.predicts else "cancel",
            "samples": len(signal),
            "taps": self.taps[-1].tolist(),
        }
        if self.predicts:
            missed, change = self.error[1:], np.diff(signal)
            return found | {
                "rmse": _size(missed),
                "baseline_rmse": _size(change),
                "gain_db": _gain(change, missed),
            }
        found |= {
            "gain_db": _gain(signal, self.error),
            "settled_gain_db": _gain(signal[late], self.error[late]),
        }
        if clean is not None:
            found["noise_gain_db"] = _gain((signal - clean)[late], (self.error - clean)[late])
        return found

    def lines(self) -> list[Message]:
        facts = self.to_dict()
        keys = [facts["mode"], *["noise_gain"] * ("noise_gain_db" in facts)]
        return [*self.recording.notices, *(Message(f"filter.{key}", **facts) for key in keys)]


def _size(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _gain(before: Floats, after: Floats) -> float:
    floor = 1e-15 * _size(before) or 1e-300
    return round(float(20 * np.log10((_size(before) + floor) / (_size(after) + floor))), 2)


def filtered(recording: Recording, lms: Filter) -> Filtered:
    signal, x = recording.signal, recording.reference
    if len(signal) < 2:
        raise InputError("filter.too_short")
    desired, base = signal, np.zeros(len(signal))
    if x is None:
        # The filter predicts the change from the changes before. It thus starts as "same as the
        # last sample", and neither the level of the series nor a trend slows it down.
        base = np.append(signal[0], signal[:-1])
        desired = signal - base
        x = np.append(0.0, desired[:-1])
    ends = np.unique(np.linspace(0, len(signal), SNAPSHOTS + 1).astype(int)).tolist()
    output, taps = np.empty(len(signal)), []
    for start, stop in pairwise(ends):
        try:
            output[start:stop] = lms.process(x[start:stop], desired[start:stop])[0]
        except NeuronlabError:
            raise lms.failure(x, desired, start + lms.stopped_at) from None
        taps.append(lms.coef_)
    return Filtered(recording, base + output, desired - output, np.array(taps), ends[1:])
