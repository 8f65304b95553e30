"""One trajectory from tools that each have a clock of their own."""

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats.limits import MAX_SECONDS
from surgsdk.formats.table import check_size
from surgsdk.motion.tracking import tracked
from surgsdk.motion.units import usual_step
from surgsdk.trajectory import Trajectory

# A tool is lost where it is silent for this many of its usual steps, and this many seconds, while others go on.
_SILENT_STEPS, _SILENT_SECONDS = 4, 0.25


def merged(parts: list[Trajectory], order: list[str]) -> Trajectory:
    """Has a frame at each time of each tool. The others are then on the line between their own two nearest."""
    time = np.unique(np.concatenate([part.time for part in parts]))
    if time[-1] - time[0] > MAX_SECONDS:
        raise Error(
            f"has tools on clocks that are {time[-1] - time[0]:.3g} s apart ({', '.join(order[:10])}). "
            "Choose those that share one with --tool.",
            option="tools",
        )
    check_size(len(time), sum(7 * len(part.tools) + len(part.extras) for part in parts))
    shape = len(time), len(order)
    position, rotation, valid = np.empty((*shape, 3)), np.full((*shape, 4), np.nan), np.empty(shape, bool)
    interpolated = np.empty(shape, bool)
    extras: dict[str, Float64] = {}
    for part in parts:
        own, step, tools = part.time, usual_step(part.time) or 0, [order.index(name) for name in part.tools]
        following = np.searchsorted(own, time, "right")
        before = np.maximum(following - 1, 0)
        after = np.where(own[before] == time, before, np.minimum(following, len(own) - 1))
        gap = own[after] - own[before]
        share = np.where(gap > 0, (time - own[before]) / gap, 0)
        # Clocks are out of phase, so a tool's first and last poses also stand for the step beyond them.
        is_heard = (gap <= max(_SILENT_STEPS * step, _SILENT_SECONDS)) & (own[0] - 1.5 * step <= time)
        is_heard &= time <= own[-1] + 1.5 * step
        interpolated[:, tools] = (is_heard & (own[before] != time))[:, None]
        is_tracked = tracked(part)
        valid[:, tools] = is_tracked[before] & is_tracked[after] & is_heard[:, None]
        position[:, tools] = _between(part.position[before], part.position[after], share)
        if part.rotation is not None:
            start, end = part.rotation[before], part.rotation[after]
            turned = _between(start, np.where((start * end).sum(2, keepdims=True) < 0, -end, end), share)
            length = np.linalg.norm(turned, axis=2, keepdims=True)
            rotation[:, tools] = np.where((share[:, None, None] > 0) & (length > 0), turned / length, start)
        extras = {name: _between(v[before], v[after], share) for name, v in part.extras.items()} | extras
    whole = Trajectory(time, position, None if np.isnan(rotation).all() else rotation, valid, order, extras)
    whole.interpolated = interpolated
    return whole


def _between(start: Float64, end: Float64, share: Float64) -> Float64:
    return np.asarray(start + (end - start) * share.reshape(-1, *[1] * (start.ndim - 1)))
