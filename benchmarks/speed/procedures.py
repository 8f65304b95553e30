"""What a long procedure costs: live scores, explanations and metrics beside a whole score, and growth."""

from functools import partial
from time import perf_counter

import numpy as np

import surgsdk
from benchmarks.speed import trials
from benchmarks.speed.markdown import figure, table, times
from benchmarks.speed.timing import race

_SECONDS = 180
_LATE = 32  # the last seconds, which span two of the runtime's chapters
_LIVE_INTERVAL = 0.5
_WHOLE = "A whole `score`"


def procedure(rounds: int) -> None:
    scorer, trial = trials.scorer(), trials.trial(_SECONDS)
    jobs = {
        _WHOLE: partial(scorer.score, trial),
        "`explain`": partial(scorer.explain, trial),
        "`metrics`": partial(surgsdk.metrics, trial),
    }
    turns = [(race(jobs, 1), _live(scorer, trial)) for _ in range(rounds)]
    medians = {name: np.median([timings[name].median for timings, _ in turns]) for name in jobs}
    live = np.median([calls for _, calls in turns], axis=0)
    medians |= {"A live `score`, on average": live.mean(), "A live `score`, at worst": live.max()}
    rows = [[name, figure(time / 1e3), figure(time / medians[_WHOLE])] for name, time in medians.items()]
    table("A 3-minute trial by four arms", ["", "ms", "Whole scores"], rows)
    _growth(scorer, rounds)


def _live(scorer: surgsdk.Scorer, trial: surgsdk.Trajectory) -> list[float]:
    """The microseconds of each call, twice a second, late in the trial."""
    stream, done, calls = scorer.stream(), 0, []
    for end in np.arange(_SECONDS - _LATE, _SECONDS + _LIVE_INTERVAL, _LIVE_INTERVAL):
        arrived = int(np.searchsorted(trial.time, end, "right"))
        stream.extend(trial[done:arrived])
        done, start = arrived, perf_counter()
        result = stream.score()
        calls.append(1e6 * (perf_counter() - start))
    whole = scorer.score(trial)
    if (result.score, result.interval) != (whole.score, whole.interval):
        raise SystemExit(f"The live score is {result.score}, but that of the whole is {whole.score}.")
    return calls[1:]  # the first catches up with all that came before


def _growth(scorer: surgsdk.Scorer, rounds: int) -> None:
    hour = trials.trial(3600)
    calls = {"`score`": scorer.score, "`explain`": scorer.explain, "`metrics`": surgsdk.metrics}
    rows = []
    for name, call in calls.items():
        jobs = {seconds: partial(call, hour.between(0, seconds)) for seconds in (360, 3600)}
        short, long = (timing.median / 1e3 for timing in race(jobs, rounds // 5 + 1).values())
        rows.append([name, figure(short), figure(long), times(long / short)])
    table("Ten times as long: medians in ms", ["", "6 minutes", "One hour", "Ratio"], rows)
