"""What calls.c measures, from Python."""

from collections.abc import Callable
from time import perf_counter_ns

import numpy as np

from benchmarks.engines.cases import Case

_REPEATS = 11


def measure(case: Case) -> list[float]:
    scorer, trajectory = case
    stream = scorer.stream(target=trajectory.target if scorer.needs_target else None)
    extras = [trajectory.extras[name] for name in scorer.extras]
    channels = np.array(extras, np.float32).T.copy() if extras else [None] * len(trajectory)
    frames = list(
        zip(trajectory.time.tolist(), trajectory.position, trajectory.rotation, channels, strict=True)
    )

    def push_all() -> None:
        stream.reset()
        for time, position, rotation, values in frames:
            stream.push(time, position, rotation, extras=values)
            if scorer.needs_target:
                stream.next_attempt()

    def median(call: Callable[[], object]) -> float:
        times = []
        for _ in range(_REPEATS):
            push_all()
            start = perf_counter_ns()
            call()
            times.append(perf_counter_ns() - start)
        return float(np.median(times))

    push_all()
    results = [stream.score()] * 10
    calls = stream.score, stream.explain, lambda: scorer.pool(results)
    return [results[0].score, median(push_all) / len(frames), *map(median, calls)]
