"""The classical metrics of tool motion, measured by the runtime."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Bool
from surgsdk.errors import Error
from surgsdk.formats.notes import tell
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.reader import mark_lost, read
from surgsdk.formats.units import doubtful_units
from surgsdk.model.inputs import Inputs, Tool, tools_of
from surgsdk.trajectory import Trajectory

# Each one's unit, in the order of SURGSDK_METRIC_*.
METRICS = {
    "time": "s",
    "path_length": "m",
    "angular_path": "rad",
    "mean_speed": "m/s",
    "peak_speed": "m/s",
    "idle_time": "s",
    "movements": "",
    "straightness": "",
    "sparc": "",
    "log_jerk": "",
    "coordination": "",
}


def metrics(
    recording: Any, options: ReadOptions | None = None, /, **settings: Any
) -> dict[str, dict[str, float]]:
    """{tool: {metric: value}}. A tool has `angular_path` if it rotates, and `coordination` if it has a partner.

    Takes a Trajectory, which is in seconds and metres, or the arguments of `surgsdk.read`. In what it reads
    itself, motion that no person could make is an Error that names the likely unit.
    """
    reading = ReadOptions.of(**(vars(options) if options else {}) | settings)
    if isinstance(recording, Trajectory):
        if reading != ReadOptions():
            raise Error("A Trajectory has been read already. Give the reading options to surgsdk.read.")
        return measure(mark_lost(copy(recording)))
    trajectory = read(recording, reading)
    problems, warnings = doubtful_units(trajectory, reading)
    if problems:
        raise Error(" ".join(problems)).about(trajectory.source)
    tell(trajectory.source, warnings)
    return measure(trajectory)


def measure(trajectory: Trajectory) -> dict[str, dict[str, float]]:
    """Like `metrics`, for a trajectory whose units have been checked."""
    return by_name(tools_of(trajectory), _ask(_runtime.Motion.metrics, trajectory))


def smoothed(trajectory: Trajectory) -> Trajectory:
    """The cleaned, uniform and filtered motion on which the metrics are measured."""
    start, end, poses = _ask(_runtime.Motion.smoothed, trajectory)
    rotates = np.array([tool.has_rotation for tool in tools_of(trajectory)])
    return Trajectory(
        np.linspace(start, end, len(poses)),
        poses[..., :3],
        np.where(rotates[:, None], poses[..., 3:], np.nan) if rotates.any() else None,
        tools=trajectory.tools,
        axes=trajectory.axes,
        source=trajectory.source,
    )


def tracked(trajectory: Trajectory) -> Bool:
    """(M, tools): whether the runtime takes each pose for a real one."""
    return _ask(_runtime.Motion.tracked, trajectory)


def by_name[T](tools: Sequence[Tool], rows: Sequence[Sequence[T]]) -> dict[str, dict[str, T]]:
    """Names the runtime's rows, leaving out the metrics that a tool cannot have."""
    named = {}
    for tool, row in zip(tools, rows, strict=True):
        absent = {"angular_path": not tool.has_rotation, "coordination": tool.partner < 0}
        named[tool.name] = {
            name: value for name, value in zip(METRICS, row, strict=True) if not absent.get(name)
        }
    return named


def _ask[T](question: Callable[[_runtime.Motion], T], trajectory: Trajectory) -> T:
    try:
        return question(Inputs(tools_of(trajectory)).motion(trajectory))
    except Error as error:
        raise error.about(trajectory.source) from None
