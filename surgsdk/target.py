"""Where a cut should go."""

from typing import TYPE_CHECKING

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.errors import Error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Target:
    """A planned line on the tissue, with the same origin, axes and units as the poses that follow it.

    Attributes:
        path: (points, 3), in the order of cutting. Straight lines join them.
        normal: (1, 3) or (points, 3): the tissue's outward normal, once or at each point.
        tool: the name of the tool whose tip should follow it, where there are several.

    For a stream that converts from Unreal's centimetres, say `axes="unreal"`, so that its length is checked in those.
    """

    def __init__(
        self, path: ArrayLike, normal: ArrayLike, tool: str | None = None, *, axes: str | None = None
    ) -> None:
        self.path, self.normal, self.tool = _vectors("path", path), _vectors("normal", normal), tool
        if len(self.path) > _runtime.MAX_TARGET_POINTS:
            raise Error(
                f"The target has {len(self.path):,} points, and the limit is {_runtime.MAX_TARGET_POINTS:,}."
            )
        _runtime.Target(0, self.path * (0.01 if axes == "unreal" else 1), self.normal).check()

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.path, axis=0), axis=1).sum())

    def among(self, tools: tuple[str, ...], is_alone: bool = False) -> _runtime.Target:
        """For the runtime. A lone tool may go by any name."""
        if len(tools) == 1 and (is_alone or self.tool is None):
            return _runtime.Target(0, self.path, self.normal)
        if self.tool not in tools:
            given = "names no tool" if self.tool is None else f"is for {self.tool!r}"
            raise Error(
                f"The target {given}. Say which of {list(tools)} follows it: Target(..., tool=NAME), "
                'or a line "# tool: NAME" in its file.'
            )
        return _runtime.Target(tools.index(self.tool), self.path, self.normal)

    def __repr__(self) -> str:
        return f"<Target of {len(self.path)} points, {self.length:.3g} long>"


def _vectors(name: str, values: ArrayLike) -> Float64:
    try:
        array = np.array(values, np.float64, ndmin=2)
    except (TypeError, ValueError) as error:
        raise Error(f"A target's {name} must be an array of numbers: {error}") from error
    if array.ndim != 2 or array.shape[1] != 3:
        raise Error(f"A target's {name} has the shape {np.shape(values)}, but needs rows of x, y and z.")
    array.flags.writeable = False  # it was checked
    return array
