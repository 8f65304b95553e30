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
# Likewise, in the order of SURGSDK_TARGET_METRIC_*.
TARGET_METRICS = {
    "distance": "m",
    "max_distance": "m",
    "depth": "m",
    "max_depth": "m",
    "coverage": "",
    "overshoot": "m",
    "direction": "",
    "blade_angle": "rad",
    "lean": "rad",
    "contact_time": "s",
}


def measure(trajectory: Trajectory) -> dict[str, dict[str, float]]:
    """Like `metrics`, for a trajectory whose units have been checked."""
    named = by_name(tools_of(trajectory), ask(_runtime.Motion.metrics, trajectory))
    if trajectory.target:
        found, tool = ask(_runtime.Motion.target_metrics, trajectory), cutting_tool(trajectory)
        named[trajectory.tools[tool]] |= against_target(found, trajectory.has_rotation(tool))
    return named


def cutting_tool(trajectory: Trajectory) -> int:
    """The index of the tool that should follow its target."""
    name = trajectory.target and trajectory.target.tool
    return trajectory.tools.index(name) if name in trajectory.tools else 0


def against_target(values: Sequence[float], has_rotation: bool) -> dict[str, float]:
    """Names the runtime's values, leaving out the angles of a tool that has only a position."""
    named = dict(zip(TARGET_METRICS, values, strict=True))
    return {name: value for name, value in named.items() if has_rotation or TARGET_METRICS[name] != "rad"}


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
