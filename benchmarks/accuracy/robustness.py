"""What the default recipe refuses, and how steady its scores are, on held-out people."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from benchmarks import rated
from benchmarks.accuracy.protocols import FOLDS, load
from benchmarks.rated import split
from benchmarks.speed.markdown import table
from surgsdk import Error, Scorer, Trajectory
from surgsdk.arrays import Float64
from surgsdk.batch.workers import ordered_map
from surgsdk.training.options import Options
from surgsdk.training.train import train

_OTHER_TASKS = (*FOLDS, "kinect")
_EXERCISES = ("m07", "m08", "m09", "m10")
_MOST_PER_FOLD = 100
_UNCALIBRATED, _REFUSED = 1, 2


def run(seeds: range, jobs: int | None) -> None:
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, folds in FOLDS.items():
        cases = [(seed, fold) for seed in seeds for fold in range(folds)]
        for outcomes in ordered_map(partial(_try_fold, name), cases, jobs):
            for kind, value in outcomes:
                found[kind][name].append(value)

    def shifts(values: list[float]) -> str:
        return f"{np.mean(values):.3f}, {max(values):.2f}, {np.mean(np.greater(values, 0.1)):.1%}"

    changes = {kind: found.pop(kind) for kind in ("At 72, 90 and 120 Hz", "One frame fewer")}
    rows = [[kind, *map(_shares, by.values())] for kind, by in found.items()]
    table("Share refused, and share that is refused or uncalibrated", ["Motion", *FOLDS], rows)
    rows = [[kind, *map(shifts, by.values())] for kind, by in changes.items()]
    table("Change in score: mean, worst, share above 0.1", ["Change", *FOLDS], rows)
    own, others = (np.concatenate(part) for part in zip(*map(_try_exercise, _EXERCISES), strict=True))
    table(
        "The same, for a model of one exercise", ["Its own", "The others"], [[_shares(own), _shares(others)]]
    )


def _doubt(scorer: Scorer, motion: Trajectory) -> int:
    (result,) = scorer.score_many([motion])
    return _REFUSED if isinstance(result, Error) else _UNCALIBRATED * (not result.calibrated)


def _shares(doubts: Sequence[float]) -> str:
    return ", ".join(f"{np.mean(np.greater_equal(doubts, least)):.1%}" for least in (_REFUSED, _UNCALIBRATED))


def _try_exercise(task: str) -> list[list[int]]:
    """Other tasks with the same tools, by people held out."""
    training, own = split(rated.load("vicon", [task]), 0, 3)
    others = split(rated.load("vicon", [each for each in _EXERCISES if each != task]), 0, 3)[1]
    scorer = Scorer.load(train(training))
    return [[_doubt(scorer, example.trajectory) for example in part] for part in (own, others)]


def _try_fold(name: str, case: tuple[int, int]) -> list[tuple[str, float]]:
    seed, fold = case
    training, held_out = split(load(name), fold, FOLDS[name])
    scorer, random = Scorer.load(train(training, Options(seed=seed)).to_bytes()), np.random.default_rng(case)
    outcomes: list[tuple[str, float]] = []
    for index in random.permutation(len(held_out))[:_MOST_PER_FOLD]:
        own = held_out[index].trajectory
        for kind, motion in _unfair_and_fair(own, name, random):
            outcomes.append((kind, _doubt(scorer, motion)))
        joined = _joined([held_out[each].trajectory for each in random.choice(len(held_out), 3)])
        outcomes.append(("Three attempts, 20 s apart", _doubt(scorer, joined)))
        takes = {
            "At 72, 90 and 120 Hz": [
                _at(own, np.arange(*own.time[[0, -1]], 1 / rate)) for rate in (72, 90, 120)
            ],
            "One frame fewer": [own, _frames(own, random.choice([slice(1, None), slice(-1)]))],
        }
        for kind, motions in takes.items():
            scores = [result.score for result in scorer.score_many(motions) if not isinstance(result, Error)]
            if len(scores) == len(motions):
                outcomes.append((kind, float(np.ptp(scores))))
    return outcomes


def _unfair_and_fair(
    own: Trajectory, name: str, random: np.random.Generator
) -> Iterator[tuple[str, Trajectory]]:
    noise = random.standard_normal(own.position.shape)
    other = load(random.choice([task for task in _OTHER_TASKS if task != name]))
    slow = _at(_with(own, time=2 * own.time), np.arange(*2 * own.time[[0, -1]], 1 / 90))
    tremor = 0.002 * gaussian_filter1d(random.standard_normal(slow.position.shape), 1.5, axis=0)

    def at_own_size(position: Float64) -> Trajectory:
        scale = np.sqrt(own.position.var(0).sum(1) / position.var(0).sum(1))[:, None]
        return _with(own, position=own.position.mean(0) + (position - position.mean(0)) * scale)

    yield "Ordinary", own
    yield (
        "Half speed, with 1 mm of tremor",
        _with(slow, position=slow.position + tremor * (np.ptp(own.position, 0) > 0)),
    )
    yield "In centimetres", _with(own, position=100 * own.position)
    yield "In millimetres", _with(own, position=1000 * own.position)
    yield "In milliseconds", _with(own, time=1000 * own.time)
    yield "Another set's task", _onto(own, other[random.integers(len(other))].trajectory)
    yield "White noise", at_own_size(noise)
    yield "Random walk", at_own_size(noise.cumsum(0))
    yield "Smooth random motion", at_own_size(gaussian_filter1d(noise, 0.3 * len(own) / own.duration, axis=0))
    points = random.uniform(size=(3 + round(1.5 * own.duration), *own.position.shape[1:]))
    reaches = PchipInterpolator(np.linspace(*own.time[[0, -1]], len(points)), points)
    yield "Reaching for random points", at_own_size(reaches(own.time))


def _with(trajectory: Trajectory, **fields: object) -> Trajectory:
    changed = copy(trajectory)
    vars(changed).update(fields)
    return changed


def _mapped(own: Trajectory, time: Float64, change: Callable[[Float64], Float64]) -> Trajectory:
    rotation = own.rotation
    if rotation is not None:
        flips = np.where((rotation[1:] * rotation[:-1]).sum(2, keepdims=True) < 0, -1, 1)
        rotation = change(np.concatenate([rotation[:1], rotation[1:] * flips.cumprod(0)]))
    extras = {name: change(values) for name, values in own.extras.items()}
    return Trajectory(time, change(own.position), rotation, None, own.tools, extras)


def _frames(own: Trajectory, kept: slice) -> Trajectory:
    return _mapped(own, own.time[kept], lambda values: values[kept])


def _at(own: Trajectory, times: Float64) -> Trajectory:
    return _mapped(own, times, partial(np.apply_along_axis, partial(np.interp, times, own.time), 0))


def _joined(attempts: Sequence[Trajectory]) -> Trajectory:
    """Each starts where the last ended."""
    time, position = [attempts[0].time], [attempts[0].position]
    for each in attempts[1:]:
        time.append(each.time - each.time[0] + time[-1][-1] + 20)
        position.append(each.position - each.position[0] + position[-1][-1])
    rotation = None if attempts[0].rotation is None else np.concatenate([each.rotation for each in attempts])
    extras = {name: np.concatenate([each.extras[name] for each in attempts]) for name in attempts[0].extras}
    return Trajectory(
        np.concatenate(time), np.concatenate(position), rotation, None, attempts[0].tools, extras
    )


def _onto(own: Trajectory, other: Trajectory) -> Trajectory:
    """The other recording in this one's columns: its tools in turn, with no rotation or trigger if it has none."""
    tools = np.arange(len(own.tools)) % len(other.tools)
    still = np.tile([0.0, 0, 0, 1], (len(other), len(tools), 1))
    rotation = still if other.rotation is None else other.rotation[:, tools]
    extras = dict.fromkeys(own.extras, np.zeros(len(other)))
    return Trajectory(other.time, other.position[:, tools], rotation, None, own.tools, extras)
