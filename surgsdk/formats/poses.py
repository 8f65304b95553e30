"""Positions, rotations and tracking flags, from a table's columns."""

import math
from collections.abc import Sequence

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Bool, Float64
from surgsdk.errors import Error
from surgsdk.formats import rotations
from surgsdk.formats.flags import LOST, is_tracked
from surgsdk.formats.names import listed, shown, snake
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.roles import ToolColumns
from surgsdk.formats.table import Table
from surgsdk.motion.rounding import rounding
from surgsdk.motion.units import METRES

_SENTINEL = 1e20  # trackers write far larger numbers for "no pose"


def is_unit(table: Table, columns: tuple[int, ...]) -> bool:
    """Whether these are a quaternion's xyzw, and not a point near the origin with a W of 1."""
    values = table.values[:: len(table.values) // 64 + 1].take(columns, 1)
    values = values[(np.abs(values) < _SENTINEL).all(1) & values.any(1)]
    misses = np.abs(np.linalg.norm(values, axis=1) - 1)
    is_point = len(values) and (values[:, 3] == 1).all() and values[:, :3].any()
    return bool(len(values) and np.quantile(misses, 0.9) < 0.02 and not is_point)


def check_cells(table: Table, tools: Sequence[ToolColumns]) -> None:
    for tool in tools if table.words or math.isnan(sum(table.values[0].tolist())) else ():
        _check_numbers(table, tool)
        _check_filled(table, tool.position)
        _check_filled(table, tool.rotation)


def positions(
    table: Table, tools: Sequence[ToolColumns], options: ReadOptions, usual: str
) -> tuple[Float64, str | None]:
    """(M, tools, 3) in metres, and the unit that is declared. Where none is, they are in the `usual` one."""
    position = table.values.take([tool.position for tool in tools], 1)
    for i, tool in enumerate(tools):
        units = options.settle("units", tool.units or table.stated.get("units")) or table.layout.units
        if (units or usual) != "m":
            position[:, i] *= METRES[units or usual]
        if text := rounding(tool.name, position[:, i]):
            table.notes.append(text)
    return position, units


def quaternions(
    table: Table, tools: Sequence[ToolColumns], options: ReadOptions, engine: str | None
) -> Float64 | None:
    """(M, tools, 4), in the file's own axes. `engine` says how Euler angles are meant."""
    absent = (len(table.values), 4)
    found = [_rotation(table, tool, options, engine) if tool.rotation else None for tool in tools]
    if all(rotation is None for rotation in found):
        return None
    each = [np.full(absent, np.nan) if rotation is None else rotation for rotation in found]
    return each[0][:, None] if len(each) == 1 else np.stack(each, 1)


def flags(table: Table, tools: Sequence[ToolColumns]) -> Bool | None:
    """(M, tools): what the file itself says of tracking, if anything."""
    return (
        np.column_stack([is_tracked(table, t.flags) for t in tools]) if any(t.flags for t in tools) else None
    )


def _check_numbers(table: Table, tool: ToolColumns) -> None:
    faults: dict[int, tuple[int, str]] = {}
    for column in reversed(tool.position + tool.rotation):
        if words := table.words.get(column):
            rows = np.flatnonzero(words.mapped(lambda word: snake(word) not in LOST) == 1).tolist()
            faults |= {row: (column, words.at(row) or "") for row in rows}
    if faults:
        rows = sorted(faults)
        column, word = faults[rows[0]]
        is_numeric = not word.strip("+-0123456789.,' \xa0\u202f")
        remedy = (
            "Use one decimal mark throughout, and no thousands separator."
            if is_numeric
            else "Correct it, or leave it empty."
        )
        table.complain(rows, f"{table.header(column)} is {shown(word)}, not a number. {remedy}")


def _check_filled(table: Table, columns: tuple[int, ...]) -> None:
    """One empty column among full ones is a fault of the export, not lost tracking."""
    first = table.values[0].tolist()
    if any(math.isnan(first[column]) for column in columns):
        empty = [c for c in columns if c not in table.words and np.isnan(table.values[:, c]).all()]
        if 0 < len(empty) < len(columns) and len(table.values) > 1:
            table.problems.append(
                Error(f"{listed(table.names, empty)} holds no numbers. Export the file again.")
            )


def _rotation(table: Table, tool: ToolColumns, options: ReadOptions, engine: str | None) -> Float64 | None:
    if len(tool.rotation) == 9:
        quaternions = _runtime.matrix_quaternions(table.values, tool.rotation)
        if not quaternions[len(quaternions) // 2 :][:1].any():
            is_given = table.values.take(tool.rotation, 1).any(1)
            lengths = np.where(is_given, np.linalg.norm(quaternions, axis=1) + 1e-3, 0)
            _check_lengths(table, tool, lengths, "a rotation matrix")
        return quaternions
    values = table.values.take(tool.rotation, 1)
    if len(tool.rotation) == 4:
        if options.quaternion_order and not options.columns:
            options.settle("quaternion_order", tool.parts_order)
        middle, known = values[len(values) // 2].tolist(), len(table.problems)
        if not 0.8 < math.hypot(*middle) < 1.2:
            _check_lengths(table, tool, np.linalg.norm(values, axis=1), "a unit quaternion")
        is_fine = any(abs(x) < _SENTINEL and abs(math.remainder(x, 0.1)) > 1e-5 for x in middle)
        if not is_fine and len(table.problems) == known:
            _check_rounding(table, tool, values)
        return values
    return _from_angles(table, tool, values, options, engine)


def _from_angles(
    table: Table, tool: ToolColumns, values: Float64, options: ReadOptions, engine: str | None
) -> Float64 | None:
    values[np.abs(values) > _SENTINEL] = np.nan
    if np.isnan(values).all():
        return None
    unit = options.settle("angle_units", tool.angle_units) or table.layout.angle_units
    declared = options.angles or table.layout.angles
    order = declared or rotations.ENGINE_ORDER.get(engine or "")
    doubts = {}
    if not unit and 0 < np.nanmax(np.abs(values)) <= 2 * np.pi + 0.01:
        doubts["angle_units"] = (
            "are small for angles in degrees. If they are angles, give --angle-units degrees or radians; "
            "if a quaternion whose W is elsewhere, name it with --column rot_w=NAME."
        )
    if not order:
        doubts["angles"] = (
            "are angles in an order that the file does not give. Give --angles: yxz for Godot and A-Frame, xyz for "
            "three.js, zyx for yaw, pitch and roll with Z up, or rotvec for a rotation vector."
        ) + (
            " Only if Unity, Unreal or ROS wrote them, --axes unity, unreal or ros does instead."
            * (not engine)
        )
    if order and not doubts:
        if tool.has_named_angles and (order == "yxz" or engine in ("unity", "openxr", "dvrk")):
            values = values[:, [1, 2, 0]]  # with Y up, pitch is about X, yaw about Y and roll about Z
        if engine == "unreal" and not declared:
            values = values * rotations.UNREAL_SIGNS
        return rotations.from_angles(values if unit == "radians" else np.radians(values), order)
    text = f"{listed(table.names, tool.rotation)} {' They '.join(doubts.values())}"
    if tool.is_inferred or table.layout.rotation_is_optional:
        table.notes.append(f"The rotation of {tool.name} is left out: {text}")
    else:
        table.problems.append(Error(text, option=next(iter(doubts))))
    return None


def _check_rounding(table: Table, tool: ToolColumns, quaternions: Float64) -> None:
    """One decimal leaves a rotation 5 degrees off. An exact one, such as none at all, still has unit length."""
    tenths = 10 * quaternions[(np.abs(quaternions) < _SENTINEL).all(1) & quaternions.any(1)]
    if (np.abs(tenths - tenths.round()) < 1e-4).all() and ((tenths.round() ** 2).sum(1) != 100).any():
        columns = ",".join(map(table.header, tool.rotation))
        table.problems.append(
            Error(
                f"The rotations of {tool.name} are rounded to one decimal, as by Quaternion.ToString(), which adds "
                f'false turning. Record them with ToString("R") or, to do without, give --column ignore={columns}.',
                option="columns",
            )
        )


def _check_lengths(table: Table, tool: ToolColumns, lengths: Float64, kind: str) -> None:
    lengths = lengths[(lengths > 0) & (lengths < _SENTINEL)]
    if len(lengths) and not 0.8 < np.median(lengths) < 1.2:
        text = (
            f"are not {kind}, so the header may be wrong. Name the right columns with --column rotation=..."
        )
        table.problems.append(Error(f"{listed(table.names, tool.rotation)} {text}", option="columns"))
