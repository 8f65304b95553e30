"""The known tabular formats. Each is a test on the file's head, and names for its columns."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from surgsdk.errors import Error
from surgsdk.formats.names import snake


class Head(NamedTuple):
    """The start of a table: the rows `above` the header, and its `names`, which are empty if it has none."""

    above: tuple[tuple[str, ...], ...]
    names: tuple[str, ...]
    separator: str


class Layout(NamedTuple):
    """A format. The fields after `rename` are defaults for the reading options of the same names.

    `rename` gives a name for each column that `roles` understands, or "" for one to ignore.

    `tools_in` says where each tool has a clock of its own: in the "rows" that bear its name, or in the "cells" that
    are filled. `tracked` are the only words of a flag that mean so, where the format has many for a loss.
    `rotation_is_optional` spares the user the options for angles that the format does not explain.
    """

    name: str
    matches: Callable[[Head], bool] = lambda head: True
    rename: Callable[[Head], Sequence[str]] = lambda head: head.names
    axes: str | None = None
    units: str | None = None
    time_units: str | None = None
    rate: float | None = None
    relative_to: str | None = None
    angles: str | None = None
    angle_units: str | None = None
    quaternion_order: str | None = None
    tools_in: Literal["rows", "cells"] | None = None
    tracked: tuple[str, ...] = ()
    rotation_is_optional: bool = False


POSITION = ("pos_x", "pos_y", "pos_z")
QUATERNION = ("rot_x", "rot_y", "rot_z", "rot_w")
MATRIX = tuple(f"rot_{row}{column}" for row in "123" for column in "123")
# Where a 4x4 transform, by rows, has each of those.
TRANSFORM = dict(zip((*POSITION, *MATRIX), (3, 7, 11, 0, 1, 2, 4, 5, 6, 8, 9, 10), strict=True))
UNREAL_TEXT = Layout("Unreal's text", axes="unreal", angle_units="degrees")

_JIGSAWS_ARM = (*POSITION, *MATRIX, *[""] * 6, "gripper")  # velocities follow from the poses
_JIGSAWS = [
    name and f"{arm}_{name}"
    for arm in ("master_left", "master_right", "slave_left", "slave_right")
    for name in _JIGSAWS_ARM
]
_ROS_NAMES = {
    r"field\.(\w+\.)?header\.stamp": "time",
    r"field\.(?:\w+\.)?header\.stamp\.(sec|nanosec)": r"\1",
    r"%time": "timestamp",  # when the message arrived; used only where there is no stamp
    r"field\.(\w+\.)?child_frame_id": "tool",
    r"field\.(?:[\w.]+\.)?(?:position|translation|point)\.([xyz])": r"pos_\1",
    r"field\.(?:[\w.]+\.)?(?:orientation|rotation)\.([xyzw])": r"rot_\1",
}


def _ros_names(head: Head) -> list[str]:
    def rename(name: str) -> str:
        name = name if name[:1] == "%" else "field." + re.sub("[/ ]", ".", name).removeprefix("field.")
        matches = ((re.fullmatch(old, name), new) for old, new in _ROS_NAMES.items())
        return next((match.expand(new) for match, new in matches if match), "")

    return [rename(name.lower()) for name in head.names]


def _motive_names(head: Head) -> list[str]:
    """Rows above the header give each column's type, name, ID and quantity."""
    settings = dict(zip(map(snake, head.above[0][::2]), map(snake, head.above[0][1::2]), strict=False))
    if settings.get("rotation_type", "quaternion") != "quaternion":
        raise Error("holds Euler angles. Export the take again with the Rotation Type set to Quaternion.")
    if len(head.above) < 4:
        raise Error("lacks some of Motive's seven header lines. Export the take again, with its header.")
    types, names, quantities = ([*head.above[i], *[""] * len(head.names)] for i in (1, 2, -1))
    columns = list(zip(map(snake, types), names, map(snake, quantities), head.names, strict=False))[2:]
    bodies = {"rigid_body", "bone"} & {kind for kind, *_ in columns} or {"marker"}
    return ["frame", "time"] + [
        f"{name} {quantity} {axis}" if kind in bodies and quantity in ("position", "rotation") else ""
        for kind, name, quantity, axis in columns
    ]


def _robot_names(head: Head) -> list[str]:
    pose = dict(zip((f"actual_tcp_pose_{i}" for i in range(6)), POSITION + QUATERNION[:3], strict=True))
    return [pose.get(snake(name), name) for name in head.names]


def _has(head: Head, *names: str) -> bool:
    return set(names) <= set(map(snake, head.names))


def _is_plot_juggler(head: Head) -> bool:
    """Its clock, or else its topics beside a clock that was renamed."""
    topics = sum(name.startswith("/") for name in head.names)
    return "__time" in map(str.lower, head.names) or 2 < topics == len(head.names) - 1


def _is_bare(head: Head, width: int) -> bool:
    return head.names == ("",) * width


LAYOUTS = (
    Layout("JIGSAWS", lambda head: _is_bare(head, 76), lambda _: _JIGSAWS, rate=30),
    Layout(
        "TUM",
        lambda head: _is_bare(head, 8) and head.separator in " \t",
        lambda _: ("time", *POSITION, "rot_0", "rot_1", "rot_2", "rot_3"),
        quaternion_order="xyzw",
    ),
    Layout("ROS", lambda head: "%time" in map(str.lower, head.names), _ros_names, "ros", time_units="ns"),
    Layout(
        "ROS 2",
        lambda head: "header.stamp.nanosec" in head.names and not _has(head, "time"),
        _ros_names,
        "ros",
    ),
    Layout("PlotJuggler", _is_plot_juggler, tools_in="cells"),
    Layout(
        "Universal Robots",
        lambda head: _has(head, "actual_tcp_pose_0", "actual_tcp_pose_5"),
        _robot_names,
        angles="rotvec",
        angle_units="radians",
    ),
    Layout(
        "OptiTrack Motive",
        lambda head: (
            bool(head.above)
            and snake(head.above[0][0]) == "format_version"
            and snake(head.names[0]) == "frame"
        ),
        _motive_names,
        axes="openxr",
    ),
    Layout("dVRK", lambda head: _has(head, "date", "psm1_position_x")),
    Layout(
        "Unity Experiment Framework",
        lambda head: _has(head, "time", *POSITION, *QUATERNION[:3]) and not _has(head, "rot_w"),
        axes="unity",
    ),
    Layout("TUM", lambda head: _has(head, "timestamp", "tx", "qw")),
    Layout("native CSV", lambda head: _has(head, "time") and any(n.endswith("pos_x") for n in head.names)),
    Layout("table"),
)


def ros_axes(parents: Collection[str]) -> str | None:
    """The axes of poses in these ROS frames. The dVRK publishes its camera's and its display's as they are."""
    if parents and {parent.upper().strip("/") for parent in parents} <= {"ECM", "HRSV"}:
        return "dvrk"
    return None if any(re.search(r"psm\d|mtm[lr]|ecm|hrsv", parent.lower()) for parent in parents) else "ros"


def layout_of(head: Head) -> Layout:
    return next(layout for layout in LAYOUTS if layout.matches(head))
