"""Choosing a new model's inputs from its training recordings."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32
from surgsdk.errors import Error
from surgsdk.model.inputs import MEASURES, RANDOM_WINDOWS, SEQUENCE, STROKE, Inputs, tools_of
from surgsdk.model.traits import outline_of, traits_of
from surgsdk.motion.units import check_possible
from surgsdk.training.options import Options
from surgsdk.trajectory import Trajectory

_LEAST_SEQUENCE_STEPS = 30
_STROKE_STEPS = 32
_LEAST_DEVIATION = 0.02
_LEVELS = ("level", "highest", "lowest")  # in an extra channel's own units, where other measures have none
# A waiting hand stays within this share of the motion's size, and within these metres.
_RESTING_SHARE, _RESTING_METRES = 0.35, (0.0003, 0.02)
_RESTING_RANGE = 0.15  # likewise, of an extra channel's usual range
_MOST_WAITING = 0.75
_SAMPLE, _FEW = 40, 8
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def plan_inputs(trajectories: Sequence[Trajectory], options: Options) -> Inputs:
    """The inputs that this recipe takes from these recordings, not yet standardised."""
    timed = [trajectory for trajectory in trajectories if len(trajectory) > 1 and trajectory.duration > 0]
    if not timed:
        raise Error("There is no recording with two or more frames to train on.")
    duration = float(np.median([trajectory.duration for trajectory in timed]))
    rate = float(np.median([(len(trajectory) - 1) / trajectory.duration for trajectory in timed]))
    check_possible(step=1 / rate)

    usual = Counter(tools_of(trajectory) for trajectory in timed).most_common(1)[0][0]
    inputs = Inputs(usual, _informative_extras(timed), _axes_known(trajectories))
    if options.recipe == "auto":
        view, steps = (STROKE, _STROKE_STEPS) if options.network else (MEASURES, 1)
        needs_target = view == MEASURES and sum(each.target is not None for each in timed) > len(timed) / 2
        return replace(
            inputs, view=view, steps=steps, resting=_resting(inputs, timed), needs_target=needs_target
        )
    if options.arch == "skill":
        steps_rate = max(1.0, float(np.ceil(_LEAST_SEQUENCE_STEPS / duration)))
        return replace(inputs, extras=(), view=SEQUENCE, rate=min(steps_rate, 1000.0))
    return replace(inputs, view=RANDOM_WINDOWS, rate=float(np.clip(round(rate), 1, 240)))


def standardised(inputs: Inputs, windows: Sequence[Float32]) -> Inputs:
    """The inputs that centre and scale these raw windows, with each recording counting once."""
    if inputs.view == STROKE:
        # Each step is compared with the average attempt there, on a scale that outliers do not stretch.
        stacked = np.array([recording[0] for recording in windows], np.float64)
        mean = stacked.mean(0)
        deviation = 1.5 * np.abs(stacked - mean).mean((0, 1))
        # Offsets within one 8-bit step, so that a channel that is the same at each step does not round the
        # same way at each: its mean then keeps its precision, and the score moves smoothly with it.
        dither = np.arange(inputs.steps) * _GOLDEN_RATIO % 1 - 0.5
        mean += np.outer(dither, deviation) * _runtime.CHANNEL_LIMIT / 127
    elif inputs.view == MEASURES:
        # A fault that never varied must still count when it does, so each measure has a gain.
        stacked = np.concatenate(windows, dtype=np.float64)
        mean, deviation = stacked.mean(0), stacked.std((0, 1))
        rests = dict(zip(inputs.extras, inputs.resting[1:], strict=True))
        least = [
            rests[trait.extra] if trait.name in _LEVELS and trait.extra else 1
            for trait in traits_of(raw(inputs))
        ]
        gain = 1 / np.maximum(deviation, _LEAST_DEVIATION * np.array(least))
        return replace(inputs, mean=mean.astype(np.float32), gain=gain.astype(np.float32))
    else:
        means = np.array([recording.mean((0, 1), dtype=np.float64) for recording in windows])
        variances = np.array([recording.var((0, 1), dtype=np.float64) for recording in windows])
        mean = means.mean(0, keepdims=True)
        deviation = np.sqrt(variances.mean(0) + means.var(0))
    # A channel that never varied has taught nothing, and must not sway a score when it does.
    varies = deviation > 1e-6 * (1 + np.abs(mean).max(0))
    gain = np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)
    return replace(inputs, mean=mean.astype(np.float32), gain=gain.astype(np.float32))


def raw(inputs: Inputs) -> Inputs:
    """The inputs without their standardisation."""
    return replace(inputs, mean=np.zeros((0, 0), np.float32), gain=np.zeros(0, np.float32))


def _resting(inputs: Inputs, trajectories: Sequence[Trajectory]) -> Float32:
    sample = trajectories[:: 1 + len(trajectories) // _SAMPLE]
    sizes = []
    for trajectory in sample:
        with suppress(Error):  # screening says what is wrong with it
            sizes.append(outline_of(replace(inputs, view=STROKE), trajectory).size)
    resting = [np.clip(_RESTING_SHARE * np.median(sizes or [0]), *_RESTING_METRES)]
    for name in inputs.extras:
        columns = (trajectory.extras[name] for trajectory in trajectories)
        ranges = np.array([np.ptp(finite) for each in columns if len(finite := each[np.isfinite(each)])])
        resting.append(np.clip(_RESTING_RANGE * np.median(ranges[ranges > 0]), 1e-12, 1e12))
    # Where most of a recording seems to be one wait, yet the tools move in it, it is fine work after an approach.
    choices = np.array(
        [[max(resting[0] / 2**step, _RESTING_METRES[0]), *resting[1:]] for step in range(5)], np.float32
    )
    fine = next((step for step in range(4) if _longer_wait(inputs, choices[step], sample) < _MOST_WAITING), 0)
    return np.asarray(choices[fine + 1 if fine else 0])  # with room for those whose work is finer still


def _longer_wait(inputs: Inputs, resting: Float32, trajectories: Sequence[Trajectory]) -> float:
    """Of the two in a typical recording, as a share of it."""
    shares = []
    for trajectory in trajectories[:: 1 + len(trajectories) // _FEW]:
        with suppress(Error):
            start, end = replace(inputs, view=MEASURES, steps=1, resting=resting).motion(trajectory).span()
            shares.append(max(start - trajectory.time[0], trajectory.time[-1] - end) / trajectory.duration)
    return float(np.median(shares or [0]))


def _informative_extras(trajectories: Sequence[Trajectory]) -> tuple[str, ...]:
    """Those that every recording has, but for counters and for constants, such as an ID or the rating itself."""

    def is_informative(name: str) -> bool:
        if not all(name in trajectory.extras for trajectory in trajectories):
            return False
        columns = [trajectory.extras[name] for trajectory in trajectories]
        changes = [np.diff(column[np.isfinite(column)]) for column in columns]
        mostly_there = np.mean([np.isfinite(column).mean() for column in columns]) > 0.9
        counts_up = all((change >= 0).all() and (change > 0).sum() > len(change) / 2 for change in changes)
        return bool(mostly_there) and any(change.any() for change in changes) and not counts_up

    names = tuple(filter(is_informative, trajectories[0].extras))
    if len(names) > _runtime.MAX_EXTRAS:
        raise Error(f"There are {len(names)} extra channels, and the limit is {_runtime.MAX_EXTRAS}.")
    return names


def _axes_known(trajectories: Sequence[Trajectory]) -> bool:
    first = {trajectory.axes: trajectory.source for trajectory in reversed(trajectories)}
    if "openxr" in first and "unknown" in first:
        raise Error(
            f"{first['openxr']} declares its axes, but {first['unknown']} does not. "
            "Give --axes, so that no path is mirrored by mistake.",
            option="axes",
        )
    return "openxr" in first
