"""Times rivals side by side: in short turns and shuffled order, so that drift and noise fall on all alike."""

import gc
import random
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cache
from time import perf_counter

import numpy as np

Job = Callable[[], object]

_TURN = 0.01  # seconds
_EVICTED_BYTES = 64 << 20


@dataclass(frozen=True)
class Timing:
    """In microseconds."""

    median: float
    p99: float


def race[K: Hashable](jobs: Mapping[K, Job], rounds: int, cold: bool = False) -> dict[K, Timing]:
    """A round gives each job a turn of many calls or, if cold, one call after the caches are flushed."""
    seconds: dict[K, list[float]] = {name: [] for name in jobs}
    gc.disable()
    try:
        for _ in range(rounds):
            for name in random.sample(list(jobs), len(jobs)):
                seconds[name] += _cold_turn(jobs[name]) if cold else _warm_turn(jobs[name])
    finally:
        gc.enable()
    return {name: Timing(*np.percentile(times, [50, 99]) * 1e6) for name, times in seconds.items()}


def fastest[K: Hashable](jobs: Mapping[K, Job], cold: bool = False) -> K:
    if len(jobs) == 1:
        return next(iter(jobs))
    timings = race(jobs, rounds=7 if cold else 2, cold=cold)
    return min(timings, key=lambda name: timings[name].median)


def _warm_turn(job: Job) -> list[float]:
    job()  # a rival has just had the caches
    times, end = [], perf_counter() + _TURN
    while (start := perf_counter()) < end or not times:
        job()
        times.append(perf_counter() - start)
    return times


def _cold_turn(job: Job) -> list[float]:
    ballast = _ballast()
    ballast += 1
    start = perf_counter()
    job()
    return [perf_counter() - start]


@cache
def _ballast() -> np.ndarray:
    return np.ones(_EVICTED_BYTES // 8)
