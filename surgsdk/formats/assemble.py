"""From a table to a Trajectory, in seconds, metres and OpenXR's axes."""

from typing import NamedTuple, Self

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats import clock, poses, rotations
from surgsdk.formats.flags import tells_of_tracking
from surgsdk.formats.names import shown, snake
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.roles import Roles, ToolColumns, find_roles
from surgsdk.formats.table import Table
from surgsdk.trajectory import AXES, Axes, Trajectory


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
    roles = find_roles(table.names, options)
    if not len(table.values):
        raise Error("has a header, but no rows.")
    if roles.tool_label is not None:
        roles = _keep_one_label(table, roles, roles.tool_label, options)
    reference = _reference(table, roles, options)
    chosen = _choose([tool for tool in roles.tools if tool is not reference], options)
    tools = [*chosen.values(), *([reference] if reference else [])]

    # A file whose poses need mapping only looks like its format.
    is_remapped = options.columns and any("pos" in name or "rot" in name for name in options.columns)
    usual_axes = None if is_remapped else table.layout.axes
    axes = options.settle("axes", table.stated.get("axes")) or usual_axes or "unknown"
    engine = axes if axes != "as-is" else table.stated.get("axes", usual_axes)

    time, time_units = clock.seconds(table, roles, options)
    poses.check_cells(table, tools)
    position, units = poses.positions(table, tools, options, "cm" if axes == "unreal" else "m")
    rotation = poses.quaternions(table, tools, options, engine)
    valid = poses.flags(table, tools)
    if reference:
        position, rotation, valid = _relative_to_last(Trajectory(time, position, rotation, valid))
    if axes in AXES and axes != "openxr":
        flat = None if rotation is None else rotation.reshape(-1, 4)
        _runtime.to_openxr(AXES.index(axes), position.reshape(-1, 3), flat)

    known: Axes = "unknown" if axes == "unknown" else "as-is" if axes == "as-is" else "openxr"
    extras = _extras(table, roles, chosen) if roles.extras else None
    trajectory = Trajectory(time, position, rotation, valid, list(chosen), extras, known, source, table.notes)
    left_out = roles.bookkeeping
    if table.words:
        unused = {column for _, column in roles.extras}
        unused |= {flag.column for tool in tools for flag in tool.flags if not tells_of_tracking(table, flag)}
        left_out += tuple(table.names[column] for column in sorted(unused) if column in table.words)
    return Reading(trajectory, table.layout.name, units, time_units, axes, table.problems, left_out)


def _find(
    tools: list[ToolColumns] | tuple[ToolColumns, ...], name: str, flag: str, option: str
) -> ToolColumns:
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
    chosen = {
        snake(c.partition("=")[0]): _find(tools, c.rpartition("=")[2], "--tool", "tools")
        for c in options.tools
    }
    return chosen or {tool.name: tool for tool in tools}


def _reference(table: Table, roles: Roles, options: ReadOptions) -> ToolColumns | None:
    name = options.relative_to
    if not name and len(roles.tools) > 1 and table.layout.relative_to in [tool.name for tool in roles.tools]:
        name = table.layout.relative_to
    reference = _find(roles.tools, name, "--relative-to", "relative_to") if name else None
    if reference and not reference.rotation:
        raise Error(f"has no rotation for {name}, which --relative-to needs.", option="relative_to")
    return reference


def _relative_to_last(poses: Trajectory) -> tuple[Float64, Float64, np.ndarray]:
    """inverse(reference) x tool. A pose that either has lost stays lost, though it is no longer zero."""
    from surgsdk.motion.tracking import tracked

    assert poses.rotation is not None
    inverse = (
        poses.rotation[:, -1:]
        * [-1, -1, -1, 1]
        / np.linalg.norm(poses.rotation[:, -1:], axis=2, keepdims=True)
    )
    position = rotations.rotate(inverse, poses.position[:, :-1] - poses.position[:, -1:])
    is_timed = np.isfinite(poses.time).all() and (np.diff(poses.time) >= 0).all()
    valid = tracked(poses) if is_timed else poses.valid
    return position, rotations.multiply(inverse, poses.rotation[:, :-1]), valid[:, :-1] & valid[:, -1:]


def _keep_one_label(table: Table, roles: Roles, column: int, options: ReadOptions) -> Roles:
    """Where tools take turns in the same columns, their rows must not be read as one path."""
    words = table.words.get(column, {})
    labels = [
        snake(words.get(row) or f"{value:g}") for row, value in enumerate(table.values[:, column].tolist())
    ]
    names = [name for name in dict.fromkeys(labels) if name != "nan"]
    wanted = snake(options.tools[0].rpartition("=")[2]) if len(options.tools) == 1 else None
    if len(roles.tools) == 1 and wanted in names:
        table.keep([row for row, label in enumerate(labels) if label == wanted])
        return roles._replace(tools=(roles.tools[0]._replace(name=wanted),))
    if len(roles.tools) == 1 and 1 < len(names) <= len(labels) // 2:
        name = table.names[column]
        raise Error(
            f"has rows for several tools ({', '.join(names[:10])}) under {name}. Choose one with --tool, "
            f"or give --column ignore={name} if they are one path.",
            option="tools",
        )
    return roles


def _extras(table: Table, roles: Roles, chosen: dict[str, ToolColumns]) -> dict[str, Float64]:
    """The other numeric columns. One that belongs to a tool is dropped or renamed with it."""
    extras = {}
    new_names = {tool.name: name for name, tool in chosen.items()}
    for name, column in roles.extras:
        owner = max(
            (tool.name for tool in roles.tools if name.startswith(f"{tool.name}_")), key=len, default=""
        )
        if owner and owner not in new_names:
            continue
        words, values = table.words.get(column), table.values[:, column]
        if words and 2 * len(words) < np.count_nonzero(~np.isnan(values)):
            row, word = next(iter(words.items()))
            table.notes.append(
                f"{table.place(row)}: {name} is {shown(word)}, not a number, so that column is left out."
            )
        elif not words and (values[0] == values[0] or not np.isnan(values).all()):
            extras[new_names.get(owner, "") + name.removeprefix(owner)] = values.copy()
    return extras
