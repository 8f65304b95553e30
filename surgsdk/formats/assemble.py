"""From a table to a Trajectory, in seconds, metres and OpenXR's axes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats import clock, poses, rotations
from surgsdk.formats.flags import tells_of_tracking
from surgsdk.formats.layouts import UNREAL_TEXT, ros_axes
from surgsdk.formats.names import shown, snake
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.pose_names import loose_quaternions
from surgsdk.formats.roles import Roles, ToolColumns, find_roles
from surgsdk.formats.table import Table
from surgsdk.formats.turns import Part, owner, split_tools
from surgsdk.motion.freezes import freezes
from surgsdk.motion.units import SECONDS, usual_step
from surgsdk.trajectory import AXES, Trajectory


class Reading(NamedTuple):
    """A file as far as it could be read, and how.

    Attributes:
        logged: the poses with the file's own flags alone, for the runtime, which finds the other losses itself.
        left_out: the columns of text, counters and IDs, for which a trajectory has no place.
    """

    logged: Trajectory
    format: str
    units: str
    time_units: str
    axes: str
    problems: list[Error]
    left_out: tuple[str, ...]

    @property
    def trajectory(self) -> Trajectory:
        """As `read` gives it: `valid` is false wherever tracking was lost."""
        from surgsdk.motion.tracking import mark_lost

        return mark_lost(self.logged)

    def sound(self) -> Self:
        """Raises the first problem, if there is one."""
        if self.problems:
            raise self.problems[0].about(self.logged.source)
        return self


def assemble(table: Table, options: ReadOptions, source: str) -> Reading:
    if table.names == ("",) * 4:
        from surgsdk.formats.blocks import join_blocks

        table = join_blocks(table, options)
    roles = _roles(table, options)
    if not len(table.values):
        raise Error("has a header, but no rows.")
    parts = split_tools(table, roles, options)
    everyone = [tool for part in parts for tool in part.roles.tools]
    reference = _reference(table, everyone, options)
    chosen = _choose([tool for tool in everyone if tool is not reference], options)
    named = chosen | ({"": reference} if reference else {})  # which no chosen tool is called
    parts = [part for part in parts if any(tool in named.values() for tool in part.roles.tools)]

    # A file whose poses need mapping only looks like its format, unless its very cells show that.
    is_remapped = table.layout is not UNREAL_TEXT and any("pos" in n or "rot" in n for n in options.columns)
    parents = _parents(table, parts)
    usual_axes = (
        None if is_remapped else ros_axes(parents) if table.layout.axes == "ros" else table.layout.axes
    )
    axes = options.settle("axes", table.stated.get("axes")) or usual_axes or "unknown"
    engine = table.stated.get("axes", usual_axes) if axes == "as-is" else None if axes == "unknown" else axes
    usual_units = "cm" if axes == "unreal" else "m"

    pieces = []
    for own, rows in parts:
        part = table if rows is None else table.take(rows)
        names = [name for name, tool in named.items() if tool in own.tools]
        tools = [named[name] for name in names]
        time, time_units = clock.seconds(part, own, options)
        poses.check_cells(part, tools)
        position, units = poses.positions(part, tools, options, usual_units)
        rotation = poses.quaternions(part, tools, options, engine)
        extras = _extras(part, own, chosen) if own.extras else None
        pieces.append(Trajectory(time, position, rotation, poses.flags(part, tools), names, extras))
    notes = [*table.notes, *roles.notes, *(note for piece in pieces for note in freezes(piece))]
    notes += _unused_options(options, named.values(), pieces[0].time, time_units)
    if len(parents) > 1 and len(parts) > 1:
        notes.append(
            f"has tools in different frames ({', '.join(parents[:10])}), so their distances mean nothing."
        )

    trajectory = pieces[0] if len(pieces) == 1 else _merged(pieces, list(named), table)
    if reference:
        trajectory = _relative_to_last(trajectory)
    to_openxr(trajectory, axes)
    trajectory.axes = "unknown" if axes == "unknown" else "as-is" if axes == "as-is" else "openxr"
    trajectory.source, trajectory.notes = source, tuple(dict.fromkeys(notes))
    trajectory.declared = ("units",) * bool(units) + ("time_units",) * bool(time_units)
    left_out = roles.bookkeeping
    if table.words:
        unused = {column for _, column in roles.extras}
        unused |= {
            flag.column
            for tool in named.values()
            for flag in tool.flags
            if not tells_of_tracking(table, flag)
        }
        left_out += tuple(table.names[column] for column in sorted(unused) if column in table.words)
    problems = list({str(problem): problem for problem in table.problems}.values())
    return Reading(
        trajectory, table.layout.name, units or usual_units, time_units or "s", axes, problems, left_out
    )


def _roles(table: Table, options: ReadOptions) -> Roles:
    if table.layout.quaternion_order and not options.quaternion_order:
        options = replace(options, quaternion_order=table.layout.quaternion_order)
    quaternions = tuple(
        columns for columns in loose_quaternions(table.names) if poses.is_unit(table, columns)
    )
    return find_roles(table.names, table.headers, options, quaternions)


def _parents(table: Table, parts: list[Part]) -> list[str]:
    """The frames in which the file says that these tools' poses are given."""
    parents = []
    for column, words in table.words.items():
        if table.headers and table.headers[column].lower().endswith("header.frame_id"):
            parents += [
                text for _, rows in parts for text in (words if rows is None else words.take(rows)).texts
            ]
    return list(dict.fromkeys(parents))


def _unused_options(
    options: ReadOptions, tools: Iterable[ToolColumns], time: Float64, time_units: str | None
) -> list[str]:
    """Options serve whole folders, so one that a file has no use for is no error."""
    unused = {}
    has_times = not (time_units or "").endswith("Hz")
    if options.rate and has_times and (step := usual_step(time)) and abs(step * options.rate - 1) > 0.1:
        unused["--rate"] = f"the file's own times give {1 / step:.4g} Hz"
    if options.time_units and time_units not in SECONDS:
        unused["--time-units"] = "the file has no column of times that needs a unit"
    if options.angles or options.angle_units or options.quaternion_order:
        sizes = {len(tool.rotation) for tool in tools}
        for option, given, size, what in (
            ("--angles", options.angles, 3, "angles"),
            ("--angle-units", options.angle_units, 3, "angles"),
            ("--quaternion-order", options.quaternion_order, 4, "quaternions"),
        ):
            if given and size not in sizes:
                unused[option] = f"no columns are known as a tool's {what}"
    return [f"{option} was not used: {why}." for option, why in unused.items()]


def _merged(pieces: list[Trajectory], order: list[str], table: Table) -> Trajectory:
    from surgsdk.formats.merging import merged

    if not all(map(_is_timed, pieces)):
        raise table.problems[0]
    return merged(pieces, order)


def _is_timed(poses: Trajectory) -> bool:
    return bool(np.isfinite(poses.time).all() and (np.diff(poses.time) >= 0).all())


def to_openxr(poses: Trajectory, axes: str) -> None:
    flat = None if poses.rotation is None else poses.rotation.reshape(-1, 4)
    if (
        axes == "dvrk"
    ):  # X left, Y up and Z away: half a turn about Y. No engine has it, so nor has the runtime.
        poses.position[..., ::2] *= -1
        if flat is not None:
            flat[:, ::2] *= -1
    elif axes in AXES and axes != "openxr":
        _runtime.to_openxr(AXES.index(axes), poses.position.reshape(-1, 3), flat)


def _find(tools: list[ToolColumns], name: str, flag: str, option: str) -> ToolColumns:
    for tool in tools:
        if tool.name == snake(name):
            return tool
    raise Error(
        f"has no tool {name}, which {flag} names. Its tools are {', '.join(t.name for t in tools)}.",
        option=option,
    )


def _choose(tools: list[ToolColumns], options: ReadOptions) -> dict[str, ToolColumns]:
    """By their new names."""
    if not tools:
        raise Error("has no tool but the reference.")
    if "" in (snake(choice.partition("=")[0]) for choice in options.tools):
        raise Error("--tool needs a name, as in left or left=psm1.", option="tools")
    chosen = {
        snake(c.partition("=")[0]): _find(tools, c.rpartition("=")[2], "--tool", "tools")
        for c in options.tools
    }
    return chosen or {tool.name: tool for tool in tools}


def _reference(table: Table, tools: list[ToolColumns], options: ReadOptions) -> ToolColumns | None:
    name = options.relative_to
    if not name and len(tools) > 1 and table.layout.relative_to in [tool.name for tool in tools]:
        name = table.layout.relative_to
    reference = _find(tools, name, "--relative-to", "relative_to") if name else None
    if reference and not reference.rotation:
        raise Error(f"has no rotation for {name}, which --relative-to needs.", option="relative_to")
    return reference


def _relative_to_last(poses: Trajectory) -> Trajectory:
    """inverse(reference) x tool. A pose that either has lost stays lost, though it is no longer zero."""
    from surgsdk.motion.tracking import tracked

    if poses.rotation is None or not poses.has_rotation(-1):
        raise Error(
            "has no rotation that can be read for the tool that --relative-to names.", option="relative_to"
        )
    inverse = (
        poses.rotation[:, -1:]
        * [-1, -1, -1, 1]
        / np.linalg.norm(poses.rotation[:, -1:], axis=2, keepdims=True)
    )
    position = rotations.rotate(inverse, poses.position[:, :-1] - poses.position[:, -1:])
    rotation = rotations.multiply(inverse, poses.rotation[:, :-1])
    valid = tracked(poses) if _is_timed(poses) else poses.valid
    relative = Trajectory(
        poses.time, position, rotation, valid[:, :-1] & valid[:, -1:], poses.tools[:-1], poses.extras
    )
    if poses.interpolated is not None:
        relative.interpolated = poses.interpolated[:, :-1] & poses.interpolated[:, -1:]
    return relative


def _extras(table: Table, roles: Roles, chosen: dict[str, ToolColumns]) -> dict[str, Float64]:
    """The other numeric columns. One that belongs to a tool is dropped or renamed with it."""
    extras = {}
    new_names = {tool.name: name for name, tool in chosen.items()}
    tools = [tool.name for tool in roles.tools]
    for name, column in roles.extras:
        tool = owner(name, tools)
        if tool and tool not in new_names:
            continue
        words, values = table.words.get(column), table.values[:, column]
        if words and 2 * np.count_nonzero(words.codes >= 0) < np.count_nonzero(~np.isnan(values)):
            row = int(words.rows[0])
            table.notes.append(
                f"{table.place(row)}: {name} is {shown(words.at(row) or '')}, not a number, so that column is left out."
            )
        elif not words and (values[0] == values[0] or not np.isnan(values).all()):
            extras[new_names.get(tool, "") + name.removeprefix(tool)] = values.copy()
    return extras
