"""Timing rivals in turns, so that a machine's drift falls on all of them alike."""

import statistics
import time
from collections.abc import Callable, Sequence

_TURN = 20


def medians(inputs: Sequence[str], *rivals: Callable[[str], object]) -> list[float]:
    """Each rival's median milliseconds over the same inputs.

    A turn is many calls, so that each rival runs with its own data in the processor's cache.
    """
    samples: list[list[float]] = [[] for _ in rivals]
    for start in range(0, len(inputs), _TURN):
        for rival, times in zip(rivals, samples, strict=True):
            for text in inputs[start : start + _TURN]:
                began = time.perf_counter()
                rival(text)
                times.append(time.perf_counter() - began)
    return [statistics.median(times) * 1000 for times in samples]
