"""Naming positions that were written with too few decimals."""

from collections.abc import Sequence

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.trajectory import Trajectory

# Metres. Finer rounding matters only to some models, which refuse it themselves.
_COARSE = 0.005


def rounding(tool: str, position: Float64, above: float = _COARSE) -> str | None:
    """Says so if these (M, 3) positions move in steps longer than `above`."""
    step = _runtime.rounding_step(position)
    if step <= above:
        return None
    how = f"{step * 100:.0f} cm, as by Vector3.ToString()" if step > _COARSE else f"{step * 1000:.0f} mm"
    return (
        f"The positions of {tool} are rounded to {how}, which adds false path length and jerk. "
        'Record all their digits, in Unity with ToString("R").'
    )


def any_rounding(trajectory: Trajectory, tools: Sequence[str], above: float = _COARSE) -> str | None:
    """The same, for the first of a model's tools that is rounded."""
    for i, name in enumerate(trajectory.tools):
        if (name in tools or len(trajectory.tools) == 1) and (
            text := rounding(name, trajectory.position[:, i], above)
        ):
            return text
    return None
