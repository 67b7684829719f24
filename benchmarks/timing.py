"""Timing rivals in turns, so that a machine's drift falls on all of them alike."""

import os
import statistics
import time
from collections.abc import Callable, Sequence

_TURN = 20
PROCESSOR_TIME = "BENCHMARK_PROCESSOR_TIME"
"""An environment variable, so that child processes follow it too."""


def seconds() -> float:
    return time.process_time() if os.environ.get(PROCESSOR_TIME) else time.perf_counter()


def medians(inputs: Sequence[str], *rivals: Callable[[str], object]) -> list[float]:
    """Each rival's median milliseconds over the same inputs.

    A turn is many calls, so that each rival runs with its own data in the processor's cache. Each starts at
    another place in the inputs, or it would find the rows that the rival before it had just read.
    """
    turns = [inputs[start : start + _TURN] for start in range(0, len(inputs), _TURN)]
    samples: list[list[float]] = [[] for _ in rivals]
    for turn in range(len(turns)):
        for place, (rival, times) in enumerate(zip(rivals, samples, strict=True)):
            for text in turns[(turn + place * len(turns) // len(rivals)) % len(turns)]:
                began = seconds()
                rival(text)
                times.append(seconds() - began)
    return [statistics.median(times) * 1000 for times in samples]
