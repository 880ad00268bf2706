"""Whether confidences can be taken at their word."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

_BINS = 10


class Calibration(NamedTuple):
    """`error` is the mean gap between confidence and accuracy, over ten bins of equal size."""

    error: float
    accuracy: float
    accuracy_of_surest_half: float


def calibration(answers: Iterable[tuple[float, bool]]) -> Calibration:
    """From each answer's confidence, and whether it was right."""
    ranked = np.array(sorted(answers, key=lambda answer: -answer[0]), dtype=float)
    gaps = [abs((part[:, 0] - part[:, 1]).sum()) for part in np.array_split(ranked, _BINS)]
    surest = ranked[: math.ceil(len(ranked) / 2)]
    return Calibration(float(sum(gaps) / len(ranked)), float(ranked[:, 1].mean()), float(surest[:, 1].mean()))
