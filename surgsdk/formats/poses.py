"""Positions, rotations and tracking flags, from a table's columns."""

import math
from collections.abc import Sequence

import numpy as np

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


def check_cells(table: Table, tools: Sequence[ToolColumns]) -> None:
    for tool in tools if table.words or math.isnan(sum(table.values[0].tolist())) else ():
        _check_numbers(table, tool)
        _check_filled(table, tool.position)
        _check_filled(table, tool.rotation)


def positions(
    table: Table, tools: Sequence[ToolColumns], options: ReadOptions, usual: str
) -> tuple[Float64, str]:
    """(M, tools, 3) in metres, and the file's own unit, which is the `usual` one if nothing says otherwise."""
    position = table.values.take([tool.position for tool in tools], 1)
    for i, tool in enumerate(tools):
        units = (
            options.settle("units", tool.units or table.stated.get("units")) or table.layout.units or usual
        )
        if units != "m":
            position[:, i] *= METRES[units]
        if text := rounding(tool.name, position[:, i]):
            table.notes.append(text)
    return position, units


def quaternions(
    table: Table, tools: Sequence[ToolColumns], options: ReadOptions, engine: str | None
) -> Float64 | None:
    """(M, tools, 4), in the file's own axes. `engine` says how Euler angles are meant."""
    if not any(tool.rotation for tool in tools):
        return None
    absent = (len(table.values), 4)
    each = [_rotation(table, t, options, engine) if t.rotation else np.full(absent, np.nan) for t in tools]
    return each[0][:, None] if len(each) == 1 else np.stack(each, 1)


def flags(table: Table, tools: Sequence[ToolColumns]) -> Bool | None:
    """(M, tools): what the file itself says of tracking, if anything."""
    return (
        np.column_stack([is_tracked(table, t.flags) for t in tools]) if any(t.flags for t in tools) else None
    )


def _check_numbers(table: Table, tool: ToolColumns) -> None:
    faults = {
        row: (column, word)
        for column in reversed(tool.position + tool.rotation)
        for row, word in table.words.get(column, {}).items()
        if snake(word) not in LOST
    }
    if faults:
        rows = sorted(faults)
        column, word = faults[rows[0]]
        is_numeric = not word.strip("+-0123456789.,' \xa0\u202f")
        remedy = (
            "Use one decimal mark throughout, and no thousands separator."
            if is_numeric
            else "Correct it, or leave it empty."
        )
        table.complain(rows, f"{table.names[column] or column + 1} is {shown(word)}, not a number. {remedy}")


def _check_filled(table: Table, columns: tuple[int, ...]) -> None:
    """One empty column among full ones is a fault of the export, not lost tracking."""
    first = table.values[0].tolist()
    if any(math.isnan(first[column]) for column in columns):
        empty = [c for c in columns if c not in table.words and np.isnan(table.values[:, c]).all()]
        if 0 < len(empty) < len(columns) and len(table.values) > 1:
            table.problems.append(
                Error(f"{listed(table.names, empty)} holds no numbers. Export the file again.")
            )


def _rotation(table: Table, tool: ToolColumns, options: ReadOptions, engine: str | None) -> Float64:
    values = table.values.take(tool.rotation, 1)
    if len(tool.rotation) == 4:
        middle, known = values[len(values) // 2].tolist(), len(table.problems)
        if not 0.8 < math.hypot(*middle) < 1.2:
            _check_lengths(table, tool, np.linalg.norm(values, axis=1), "a unit quaternion")
        is_fine = any(abs(x) < _SENTINEL and abs(math.remainder(x, 0.1)) > 1e-5 for x in middle)
        if not is_fine and len(table.problems) == known:
            _check_rounding(table, tool, values)
        return values
    if len(tool.rotation) == 9:
        quaternions = rotations.from_matrix(values)
        _check_lengths(
            table,
            tool,
            np.where(values.any(1), np.linalg.norm(quaternions, axis=1) + 1e-3, 0),
            "a rotation matrix",
        )
        return quaternions
    values[np.abs(values) > _SENTINEL] = np.nan
    unit = options.settle("angle_units", tool.angle_units)
    if not unit and 0 < np.nanmax(np.abs(values), initial=0) <= 2 * np.pi + 0.01:
        option = "angle_units"
        problem = (
            "are small for Euler angles in degrees. If they are angles, give --angle-units degrees or radians; "
            "if a quaternion whose W is elsewhere, name it with --column rot_w=NAME."
        )
    elif engine not in rotations.EULER:
        option = "axes"
        problem = "are Euler angles, whose order depends on the engine. Give --axes unity, unreal or ros."
    else:
        if engine == "unity" and tool.has_named_angles:
            values = values[:, [1, 2, 0]]  # Unity pitches about X, yaws about Y and rolls about Z
        return rotations.from_euler(values if unit == "radians" else np.radians(values), engine)
    table.problems.append(Error(f"{listed(table.names, tool.rotation)} {problem}", option=option))
    return np.full((len(values), 4), np.nan)


def _check_rounding(table: Table, tool: ToolColumns, quaternions: Float64) -> None:
    """One decimal leaves a rotation 5 degrees off. An exact one, such as none at all, still has unit length."""
    tenths = 10 * quaternions[(np.abs(quaternions) < _SENTINEL).all(1) & quaternions.any(1)]
    if (np.abs(tenths - tenths.round()) < 1e-4).all() and ((tenths.round() ** 2).sum(1) != 100).any():
        columns = ",".join(table.names[column] or str(column + 1) for column in tool.rotation)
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
