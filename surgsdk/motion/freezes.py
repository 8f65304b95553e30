"""Naming a pose that a tracker went on repeating after it had lost the tool."""

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.trajectory import Trajectory

_LEAST_SECONDS = 0.25
_LEAST_FRAMES = 5
_LEAST_JUMP = 0.005  # metres
_JUMP_RATIO = 8  # to the steps that follow


def freezes(trajectory: Trajectory) -> list[str]:
    """A note for each tool that stands exactly still, and is then suddenly elsewhere."""
    x = trajectory.position[:, :, 0]
    if not np.count_nonzero(
        (x[_LEAST_FRAMES:] == x[:-_LEAST_FRAMES]) & (x[_LEAST_FRAMES:] == x[1 : 1 - _LEAST_FRAMES])
    ):
        return []  # the usual answer, reached quickly
    notes = []
    for tool, name in enumerate(trajectory.tools):
        position = trajectory.position[:, tool]
        is_real = trajectory.valid[:, tool] & position.any(1) & (np.abs(position[:, 0]) < 1e20)
        if longest := _longest(trajectory.time, np.where(is_real[:, None], position, np.nan)):
            notes.append(
                "The pose of {} repeats exactly for {:.2g} s from {:.2f} s, and then jumps by {:.3g} cm, as if "
                "tracking was lost. A score takes it for that.".format(name, *longest)
            )
    return notes


def _longest(time: Float64, position: Float64) -> tuple[float, float, float] | None:
    steps = np.linalg.norm(np.diff(position, axis=0), axis=1)
    edges = np.flatnonzero(np.diff(steps == 0, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    is_long = (ends - starts >= _LEAST_FRAMES) & (time[ends] - time[starts] >= _LEAST_SECONDS)
    found = [
        (float(time[end] - time[start]), float(time[start] - time[0]), 100 * float(steps[end]))
        for start, end in zip(starts[is_long], ends[is_long], strict=True)
        if end + 4 < len(steps)
        and steps[end] > max(_LEAST_JUMP, _JUMP_RATIO * np.median(steps[end + 1 : end + 5]))
        and steps[end + 1 : end + 5].any()  # rounded positions only ever jump
    ]
    return max(found, default=None)
