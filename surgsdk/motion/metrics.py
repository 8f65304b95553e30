"""The classical metrics of tool motion, measured by the runtime."""

from collections.abc import Sequence

import numpy as np

from surgsdk import _runtime
from surgsdk.model.inputs import Tool, tools_of
from surgsdk.motion.tracking import ask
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


def measure(trajectory: Trajectory) -> dict[str, dict[str, float]]:
    """Like `metrics`, for a trajectory whose units have been checked."""
    return by_name(tools_of(trajectory), ask(_runtime.Motion.metrics, trajectory))


def smoothed(trajectory: Trajectory) -> Trajectory:
    """The cleaned, uniform and filtered motion on which the metrics are measured."""
    start, end, poses = ask(_runtime.Motion.smoothed, trajectory)
    rotates = np.array([tool.has_rotation for tool in tools_of(trajectory)])
    return Trajectory(
        np.linspace(start, end, len(poses)),
        poses[..., :3],
        np.where(rotates[:, None], poses[..., 3:], np.nan) if rotates.any() else None,
        tools=trajectory.tools,
        axes=trajectory.axes,
        source=trajectory.source,
    )


def by_name[T](tools: Sequence[Tool], rows: Sequence[Sequence[T]]) -> dict[str, dict[str, T]]:
    """Names the runtime's rows, leaving out the metrics that a tool cannot have."""
    named = {}
    for tool, row in zip(tools, rows, strict=True):
        absent = {"angular_path": not tool.has_rotation, "coordination": tool.partner < 0}
        named[tool.name] = {
            name: value for name, value in zip(METRICS, row, strict=True) if not absent.get(name)
        }
    return named
