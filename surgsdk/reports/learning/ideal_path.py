"""How far a recording strays from an ideal path, at whatever pace it is followed."""

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.trajectory import Trajectory

SPACING = 1e-4  # metres between the points that stand for a path
MOST_POINTS = 100_000


class IdealPath:
    """Straight lines through a recording's poses, so two waypoints are enough for a straight cut."""

    def __init__(self, ideal: Trajectory) -> None:
        self._source, self._axes = ideal.source or "The ideal path", ideal.axes
        self._tools = {name: _ToolPath(ideal, tool) for tool, name in enumerate(ideal.tools)}

    def rmse(self, motion: Trajectory) -> tuple[float, float]:
        """From each pose to the nearest point of its tool's path: in metres, and in degrees or NaN."""
        if {self._axes, motion.axes} == {"openxr", "unknown"}:
            raise Error(
                f"{self._source} and {motion.source}: only one says which axes it uses, so the other might "
                'be mirrored. Give --axes, or start that file with the line "# axes: openxr".',
                option="axes",
            )
        errors = [path.errors(motion, self._index(name, motion)) for name, path in self._tools.items()]
        distances, angles = map(np.concatenate, zip(*errors, strict=True))
        return _root_mean_square(distances), _root_mean_square(np.degrees(angles))

    def _index(self, name: str, motion: Trajectory) -> int:
        if len(self._tools) == len(motion.tools) == 1:
            return 0
        if name not in motion.tools:
            raise Error(
                f"{self._source} has the tool {name}, but {motion.source} has {', '.join(motion.tools)}."
            )
        return motion.tools.index(name)


class _ToolPath:
    def __init__(self, ideal: Trajectory, tool: int) -> None:
        frames = np.flatnonzero(ideal.valid[:, tool] & np.isfinite(ideal.position[:, tool]).all(axis=1))
        if not len(frames):
            raise Error(f"{ideal.source or 'The ideal path'} has no tracked pose of {ideal.tools[tool]}.")
        steps = np.linalg.norm(np.diff(ideal.position[frames, tool], axis=0), axis=1)
        # A sliver more for each frame keeps the distance rising where the tool rests.
        along = np.concatenate([[0], np.cumsum(steps + 1e-9)])
        wanted = np.linspace(0, along[-1], min(MOST_POINTS, int(along[-1] / SPACING) + 2))
        self._corners, self._points = ideal.position[[*frames, frames[-1]], tool], len(wanted)
        self._rotations: Float64 | None = None
        if ideal.rotation is not None:
            quaternions = ideal.rotation[frames, tool]
            known = np.linalg.norm(quaternions, axis=1) > 0
            if known.sum() > 1:
                between = Slerp(along[known], Rotation.from_quat(quaternions[known]))
                self._rotations = between(wanted.clip(*along[known][[0, -1]])).as_quat()

    def errors(self, motion: Trajectory, tool: int) -> tuple[Float64, Float64]:
        """Each pose's distance and, where both have rotations, its angle in radians."""
        distances, shares = _runtime.nearest(self._corners, self._points, motion.position[:, tool])
        if self._rotations is None or motion.rotation is None or not motion.has_rotation(tool):
            return distances, np.empty(0)
        ideal = Rotation.from_quat(self._rotations[np.rint(shares * (self._points - 1)).astype(int)])
        return distances, (ideal.inv() * Rotation.from_quat(motion.rotation[:, tool])).magnitude()


def _root_mean_square(values: Float64) -> float:
    return float(np.sqrt(np.mean(values**2))) if len(values) else np.nan
