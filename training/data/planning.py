"""Choosing a new model's inputs from its training recordings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32
from surgsdk.errors import Error
from surgsdk.model.inputs import RANDOM_WINDOWS, SEQUENCE, STROKE, Inputs, tools_of
from surgsdk.motion.units import check_possible
from surgsdk.training.options import Options
from surgsdk.trajectory import Trajectory

_LEAST_SEQUENCE_STEPS = 30
_STROKE_STEPS = 32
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
        return replace(inputs, view=STROKE, steps=_STROKE_STEPS)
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
