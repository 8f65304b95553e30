"""Targets in files: in one of their own, or in a line of the recording that was aimed at them."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats.assemble import Reading, to_openxr
from surgsdk.formats.delimited import read_table
from surgsdk.formats.names import shown, snake, split_unit
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.source import read_text
from surgsdk.formats.table import Table
from surgsdk.formats.target_line import parse_target_line, take_target_line
from surgsdk.motion.units import METRES
from surgsdk.target import Target
from surgsdk.trajectory import Trajectory

_MAX_BYTES = 64 << 20
_COLUMNS = {
    "position": r"((target|path|line)_)?((pos|position|point|p)_?)?{}",
    "normal": r"(target_)?(normal|norm|n)_?{}",
}
_TOOL = r'(?im)^"?# *tool *[:=] *(\w[\w ]*)'


class Written(NamedTuple):
    """A target as a file has it. What it does not say is as in the recording's file."""

    path: Float64
    normal: Float64
    tool: str | None
    source: str = ""
    axes: str | None = None
    units: str | None = None


def aim(reading: Reading, own_line: str, options: ReadOptions) -> None:
    """Gives it the target that the options name, or else the file's own, converted as the poses were."""
    written = _read(options.target) if options.target else Written(*parse_target_line(own_line))
    try:
        if written.axes and reading.axes == "unknown":
            raise Error(
                f"says which axes it uses, and {reading.logged.source} does not. Give --axes.", option="axes"
            )
        usual = reading.units if not written.axes else "cm" if written.axes == "unreal" else "m"
        path = Trajectory(np.zeros(len(written.path)), written.path.copy() * METRES[written.units or usual])
        normal = Trajectory(np.zeros(len(written.normal)), written.normal.copy())
        for vectors in (path, normal) if reading.axes != "as-is" else ():
            to_openxr(vectors, written.axes or reading.axes)
        renamed = {snake(each.rpartition("=")[2]): snake(each.partition("=")[0]) for each in options.tools}
        tool = written.tool and renamed.get(written.tool, written.tool)
        reading.logged.target = Target(path.position[:, 0], normal.position[:, 0], tool)
    except Error as error:
        raise error.about(written.source) from None


def check_target_file(path: str) -> None:
    """Fails now, and not for each of many recordings."""
    _read(path)


def _read(path: str) -> Written:
    changed = None
    with suppress(OSError, ValueError):  # reading it says why
        changed = Path(path).stat().st_mtime_ns, Path(path).resolve()
    try:
        return _parsed(path, changed)._replace(source=path)
    except Error as error:
        raise error.about(path) from None


@lru_cache(16)
def _parsed(path: str, _changed: object) -> Written:
    text, line = take_target_line(read_text(path, _MAX_BYTES))
    if text.lstrip().startswith("{"):
        written, stated = _from_json(text)
    else:
        table = read_table(text)
        tool = re.search(_TOOL, text[:4096])
        written = Written(*parse_target_line(line)) if line else _from_table(table, tool and snake(tool[1]))
        stated = table.stated
    settle = ReadOptions().settle
    return written._replace(
        axes=settle("axes", stated.get("axes")), units=settle("units", written.units or stated.get("units"))
    )


def _from_json(text: str) -> tuple[Written, dict[str, str]]:
    try:
        found = {snake(name): value for name, value in json.loads(text).items()}
        path, normal = (np.array(found[name], np.float64, ndmin=2) for name in ("path", "normal"))
        if path.shape[1:] != (3,) or normal.shape[1:] != (3,):
            raise ValueError("each point needs three numbers")
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise Error(
            f'is not a target ({error}). Write {{"path": [[x, y, z], ...], "normal": [x, y, z]}}.'
        ) from error
    stated = {name: str(found[name]).strip().lower() for name in ("axes", "units") if found.get(name)}
    return Written(path, normal, snake(str(found.get("tool") or "")) or None), stated


def _from_table(table: Table, tool: str | None) -> Written:
    if table.problems:
        raise table.problems[0]
    if table.notes:  # such as of a last line that is cut off: the line would be too short
        raise Error(table.notes[0].partition(". ")[0] + ".")
    names, units = zip(*map(split_unit, table.names), strict=True)
    columns = []
    for what, pattern in _COLUMNS.items():
        for axis in "xyz":
            found = [i for i, name in enumerate(names) if re.fullmatch(pattern.format(axis), name)]
            if len(found) != 1:
                raise Error(
                    f"has {len(found) or 'no'} columns for the {what}'s {axis}. "
                    "A target has x, y, z, normal_x, normal_y and normal_z."
                )
            columns += found
    if len({units[column] for column in columns[:3]}) > 1:
        raise Error("gives x, y and z in different units.")
    values = table.values[:, columns]
    has_one_normal = np.isnan(values[1:, 3:]).all() and not table.words.keys() & set(columns)
    missing = ~np.isfinite(values)
    missing[1:, 3:] &= not has_one_normal
    for row, at in np.argwhere(missing)[:1].tolist():
        words = table.words.get(columns[at])
        cell = shown(word) if words and (word := words.at(row)) else "blank or not finite"
        raise Error(f"{table.names[columns[at]]} is {cell}, but needs a number.", place=table.place(row))
    return Written(values[:, :3], values[: 1 if has_one_normal else None, 3:], tool, units=units[columns[0]])
