"""The few seconds of a procedure that stand out from the rest of it, and on which hand."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Bool, Float64
from surgsdk.model.inputs import Inputs
from surgsdk.motion.runs import gaps, overlaps, runs
from surgsdk.trajectory import Trajectory

MOST_EPISODES = 5
_WINDOW = 5.0  # seconds
_SHORTEST, _LONGEST = 2, 10  # seconds. A pause may be longer.
_LEAST_RATIO = 1.6  # to the attempt's mean
_LEAST_STRENGTH = 2.2  # in robust deviations of the attempt's own windows
_LEAST_TREMOR = 0.0005  # metres
_SOFTENING = 0.3  # of the mean speed: at rest, a heading swings with the noise
_STILL_SHARES = {"path": 0.2, "rotation": 0.4, "travel": 0.4}  # of the mean
_PAUSE_STRENGTH = 2.0  # for each second


@dataclass(frozen=True)
class Episode:
    """In whole seconds from the recording's start. `value` and `usual` are in metres and radians.

    Attributes:
        kind: the measure that it adds to: "hesitation", "path", "turning", "rotation", "tremor" or "travel".
        tool: empty where it is of no one tool.
        source: that tool, or the extra channel that travelled.
        value: what it added. For a tremor it is the RMS, and for a pause the longest path of any tool.
        usual: the same over an average stretch of that length.
    """

    kind: str
    tool: str
    source: str
    start: int
    end: int
    value: float
    usual: float
    strength: float


@dataclass(frozen=True)
class _Series:
    """How fast one tool adds to one measure, at each step. A tremor is its square."""

    kind: str
    tool: str
    source: str
    rates: Float64


def find_episodes(inputs: Inputs, motion: _runtime.Motion, trajectory: Trajectory) -> list[Episode]:
    """The strongest that do not overlap, in the order in which they happened."""
    zero = trajectory.time[0]
    first, rate, steps, extras = motion.course()
    time = first - zero + np.arange(len(steps)) / rate
    start, end = np.subtract(motion.span(), zero)
    at_work = (time >= start) & (time <= end)
    if at_work.sum() < 3 * _WINDOW * rate:
        return []
    time, steps, extras = time[at_work], steps[at_work], extras[at_work]
    taken = gaps(trajectory.time, motion.tracked().all(axis=1))
    seen = np.searchsorted(np.ravel(taken), time) % 2 == 0
    if not seen.any():
        return []
    series = list(_series(inputs, steps.astype(np.float64), extras.astype(np.float64), rate))
    still = _is_still(series, seen, rate)
    found = list(_pauses(series, time, still & seen, rate))
    for each in series:
        found += _without_habits(list(_bursts(each, time, seen, still, rate)))

    chosen: list[Episode] = []
    for episode in sorted(found, key=lambda each: -each.strength):
        if len(chosen) < MOST_EPISODES and not overlaps((episode.start, episode.end), taken):
            chosen.append(episode)
            taken.append((episode.start, episode.end))
    return sorted(chosen, key=lambda each: each.start)


def tool_of(extra: str, inputs: Inputs) -> str:
    """The tool after which an extra channel is named, or nothing."""
    return max((tool.name for tool in inputs.tools if extra.startswith(tool.name)), key=len, default="")


def _series(inputs: Inputs, steps: Float64, extras: Float64, rate: float) -> Iterator[_Series]:
    for tool, (quick, tremor, speed, bend, spin) in zip(inputs.tools, steps.transpose(1, 2, 0), strict=True):
        turning = bend / (speed**2 + (_SOFTENING * speed.mean()) ** 2 + 1e-12)
        for kind, rates in ("path", quick), ("turning", turning), ("rotation", spin), ("tremor", tremor):
            yield _Series(kind, tool.name, tool.name, rates.clip(0))
    for name, values in zip(inputs.extras, extras.T, strict=True):
        yield _Series("travel", tool_of(name, inputs), name, rate * abs(np.diff(values, prepend=values[0])))


def _is_still(series: list[_Series], seen: Bool, rate: float) -> Bool:
    """Turning a wrist or closing a gripper is work too."""
    still = np.ones(len(seen), bool)
    for kind, limit in _STILL_SHARES.items():
        moving = [each.rates for each in series if each.kind == kind and each.rates[seen].any()]
        if moving:
            share = np.mean([rates / rates[seen].mean() for rates in moving], axis=0)
            still &= _averaged(share, rate / 2) < limit
    return still


def _pauses(series: list[_Series], time: Float64, still: Bool, rate: float) -> Iterator[Episode]:
    for run in runs(still):
        start, end = math.ceil(time[run][0]), math.floor(time[run][-1])
        if time[run][-1] - time[run][0] >= _SHORTEST and end > start:
            during = slice(*np.searchsorted(time, [start, end]))
            most = max(each.rates[during].sum() / rate for each in series if each.kind == "path")
            strength = _PAUSE_STRENGTH * len(time[run]) / rate
            yield Episode("hesitation", "", "", start, end, most, math.nan, strength)


def _bursts(series: _Series, time: Float64, seen: Bool, still: Bool, rate: float) -> Iterator[Episode]:
    is_tremor = series.kind == "tremor"
    level = _averaged(series.rates, _WINDOW * rate) ** (0.5 if is_tremor else 1)
    working = level[seen & ~still]
    if not working.any():
        return
    low, median, high = np.quantile(working, [0.25, 0.5, 0.75])
    spread = 0.75 * (high - low) + 0.1 * working.mean() + (0.2 * _LEAST_TREMOR if is_tremor else 0)
    mean, reach = series.rates[seen].mean(), round(_LONGEST * rate)
    for run in runs(level > median + _LEAST_STRENGTH * spread):
        peak = run.start + int(level[run].argmax())
        # Averaging widens a burst, but not at half of its height.
        near = slice(max(peak - reach, 0), peak + reach)
        heights = runs(level[near] >= (level[peak] + median) / 2)
        extent = time[near][next(each for each in heights if near.start + each.stop > peak)]
        start = round(max(extent[0], time[peak] - _LONGEST / 2, time[0] + 0.5))
        end = round(min(extent[-1], start + _LONGEST, time[-1] - 0.5))
        if end - start < _SHORTEST:
            continue
        means = series.rates[slice(*np.searchsorted(time, [start, end]))].mean(), mean
        value, usual = (np.sqrt(means) if is_tremor else np.multiply(means, end - start)).tolist()
        if value >= max(_LEAST_RATIO * usual, _LEAST_TREMOR * is_tremor):
            strength = float((level[peak] - median) / spread)
            yield Episode(series.kind, series.tool, series.source, start, end, value, usual, strength)


def _without_habits(bursts: list[Episode]) -> Iterator[Episode]:
    """What happens again and again is the task or a habit, and must not crowd out what happened once."""
    bursts = list({burst.start: burst for burst in sorted(bursts, key=lambda each: each.strength)}.values())
    for burst in bursts:
        alike = sum(other.strength >= 0.7 * burst.strength for other in bursts)
        if burst.strength >= _LEAST_STRENGTH * math.sqrt(alike):
            yield replace(burst, strength=burst.strength / alike)


def _averaged(values: Float64, steps: float) -> Float64:
    window = np.ones(round(steps))
    return np.asarray(np.convolve(values, window, "same") / np.convolve(np.ones(len(values)), window, "same"))
