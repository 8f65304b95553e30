"""Matching a recording to a model's tools, channels and axes."""

from itertools import compress

from surgsdk import _runtime
from surgsdk.arrays import Bool
from surgsdk.errors import Error
from surgsdk.trajectory import Trajectory


def select(trajectory: Trajectory, tools: tuple[str, ...], extras: tuple[str, ...]) -> _runtime.Recording:
    """The named tools and channels, in that order. A lone tool may go by any name."""
    given, target = trajectory.tools, trajectory.target
    for name in extras:
        if name not in trajectory.extras:
            raise Error(
                f"The model needs the channel {name!r}, but there are only {list(trajectory.extras)}."
            )
    is_lone = len(given) == len(tools) == 1
    if not (is_lone or set(tools) <= set(given)):
        raise Error(f"The model needs the tools {list(tools)}, but there are {list(given)}.")
    chosen = [0] if is_lone else [given.index(name) for name in tools]
    if trajectory.interpolated is not None and len(chosen) < len(given):
        trajectory = _frames(trajectory, ~trajectory.interpolated[:, chosen].all(1))
    return _runtime.Recording(trajectory, chosen, extras, target.among(tools, is_lone) if target else None)


def _frames(whole: Trajectory, kept: Bool) -> Trajectory:
    """Frames that only other tools' clocks added would change what the runtime makes of the tracker's noise."""
    rotation = None if whole.rotation is None else whole.rotation[kept]
    extras = {name: values[kept] for name, values in whole.extras.items()}
    return Trajectory(
        whole.time[kept], whole.position[kept], rotation, whole.valid[kept], whole.tools, extras
    )


def check_rotations(trajectory: Trajectory, tools: tuple[str, ...], needed: list[bool]) -> None:
    given = trajectory.tools
    for name in compress(tools, needed):
        is_there = name in given or len(given) == len(tools) == 1
        if (
            is_there
            and len(trajectory)
            and not trajectory.has_rotation(given.index(name) if name in given else 0)
        ):
            raise Error(f"The model needs the rotation of {name!r}, but there is only its position.")


def check_axes(trajectory: Trajectory, model_knows_axes: bool) -> None:
    """A path is never mirrored silently, so known and unknown axes mix only on the user's word."""
    if model_knows_axes and trajectory.axes == "unknown":
        raise Error(
            "The recording does not say which axes it is in, and the model needs to know. "
            "Declare them with --axes openxr, unity, unreal or ros (in Python: read(path, axes=...)).",
            option="axes",
        )
    if not model_knows_axes and trajectory.axes == "openxr":
        raise Error(
            "The recording's axes are known, but the model was trained on recordings that did not declare "
            "theirs. If they are the same, say --axes as-is (in Python: read(path, axes=...)).",
            option="axes",
        )
