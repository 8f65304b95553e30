"""What each column means, from its name and the user's mapping."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.formats.flags import Flag, find_flags
from surgsdk.formats.mapping import find_column, mapped_names
from surgsdk.formats.names import ANGLES, listed, snake, unit_named
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.pose_names import (
    Groups,
    find_positions,
    find_rotation,
    inferred_rotations,
    pose_part,
    refuse_rivals,
)
from surgsdk.motion.units import METRES, SECONDS

# From the most to the least certain.
_TIME_NAMES = (
    "time",
    "time_?stamp|stamp",
    "t|(elapsed|unity|game|real|sim|unix|system|frame)_?time|time_(elapsed|since_\\w+)|elapsed",
    "date_?time",
    "date",
    "seconds|secs|millis|milliseconds|ms",
)
_STEP = "delta_?time|dt"
_COUNTER = re.compile(r"frame(_?(number|count|index|id|no))?")
_TOOL_LABEL = re.compile(
    r"(tool|device|object|controller|hand|tracker|sensor|body|marker|joint|node)(_?(id|name))?|name"
)
_NOT_MOTION = re.compile(
    r"|unnamed_\d+|index|id|row|sample|seq|(participant|subject|session|trial)(_\w+)?|score|rating"
)


class ToolColumns(NamedTuple):
    """`rotation` is empty, or has three Euler angles, a quaternion's xyzw or a matrix by rows.

    It `is_inferred` where only a number or its values tie it to the tool. `parts_order` is the order in which the
    header itself lists a quaternion's parts.
    """

    name: str
    position: tuple[int, ...]
    rotation: tuple[int, ...]
    flags: tuple[Flag, ...]
    units: str | None
    angle_units: str | None
    has_named_angles: bool
    is_inferred: bool
    parts_order: str | None


class Roles(NamedTuple):
    """Column numbers. `times` are rivals, the likeliest first: each one column, or a clock's parts."""

    tools: tuple[ToolColumns, ...]
    times: tuple[tuple[tuple[int, ...], str | None], ...]
    counter: int | None
    labels: tuple[int, ...]  # whose names suggest that they say which tool a row is of
    extras: tuple[tuple[str, int], ...]
    bookkeeping: tuple[str, ...]  # the headers of counters and IDs
    ignored: tuple[int, ...]
    is_stepped: bool  # the time may be that since the row before
    notes: tuple[str, ...]


@lru_cache(64)
def find_roles(
    headers: tuple[str, ...],
    own: tuple[str, ...],
    options: ReadOptions,
    quaternions: tuple[tuple[int, ...], ...],
) -> Roles:
    """`quaternions` are the `loose_quaternions` that have unit length."""
    names, units, clock = mapped_names(headers, own, options.columns)
    loose = [columns for columns in quaternions if all(names[c] == snake(headers[c]) for c in columns)]
    groups: Groups = defaultdict(lambda: defaultdict(list))
    others = {}
    for column, name in enumerate(names):
        if any(column in columns for columns in loose):
            continue
        if part := pose_part(name):
            groups[part.tool, part.kind][part.part].append(column)
        elif name not in ("", "time"):
            others[column] = name
    positions = find_positions(groups, headers, loose)
    mapped = [snake(target) for target in options.columns]
    for tool in {
        target.removesuffix("rotation").rstrip("_") or "tool"
        for target in mapped
        if target.endswith("rotation")
    }:
        if tool not in positions:
            raise Error(
                f"has no tool {tool}, whose rotation --column names. Its tools are {', '.join(positions)}.",
                option="columns",
            )
    flags = find_flags(others, positions, mapped)
    rotations = {tool: find_rotation(tool, groups, headers, options.quaternion_order) for tool in positions}
    inferred, notes = inferred_rotations(rotations, groups, loose, headers)
    tools = []
    for tool, position in positions.items():
        rotation = rotations[tool] or inferred.get(tool, ())
        is_named = len(rotation) == 4 and not names[rotation[0]][-1:].isdigit()
        tools.append(
            ToolColumns(
                tool,
                position,
                rotation,
                tuple(flags[tool]),
                _one_unit(position, units, METRES, headers),
                _one_unit(rotation, units, ANGLES, headers),
                bool(rotation) and names[rotation[0]].endswith("roll"),
                tool in inferred,
                ("wxyz" if rotation[3] < rotation[0] else "xyzw") if is_named else None,
            )
        )
    times: list[tuple[tuple[int, ...], str | None]] = (
        [(clock, None)] if clock else _times(names, units, headers)
    )
    steps = [] if times or options.rate else [c for c, name in enumerate(names) if re.fullmatch(_STEP, name)]
    times += [((column,), units[column]) for column in steps[:1]]
    counter = next((column for column, name in enumerate(names) if _COUNTER.fullmatch(name)), None)
    labels = tuple(column for column, name in enumerate(names) if _TOOL_LABEL.fullmatch(name))
    label = labels[0] if labels else None
    used = {counter, label, *(column for columns, _ in times for column in columns)}
    for found in tools:
        used.update(
            found.position, found.rotation, (flag.column for flag in found.flags if flag.kind != "state")
        )
    extras: dict[str, int] = {}
    for column, name in enumerate(names):
        if column not in used and not _NOT_MOTION.fullmatch(name):
            full = snake(headers[column]) if units[column] else name
            extras[f"{full}_{column + 1}" if full in extras else full] = column
    bookkeeping = tuple(
        headers[column]
        for column, name in enumerate(names)
        if name and (column in (counter, label) or _NOT_MOTION.fullmatch(name))
    )
    ignored = tuple(
        find_column(str(name), headers, own)
        for target, columns in options.columns.items()
        for name in (columns if snake(target) == "ignore" and isinstance(columns, tuple) else ())
    )
    return Roles(
        tuple(tools),
        tuple(times),
        counter,
        labels,
        tuple(extras.items()),
        bookkeeping,
        ignored,
        bool(steps),
        notes,
    )


def _one_unit(
    columns: Sequence[int], units: Sequence[str | None], known: Container[str], headers: Sequence[str]
) -> str | None:
    stated = {unit for column in columns if (unit := units[column]) and unit in known}
    if len(stated) > 1:
        raise Error(f"{listed(headers, columns)} have different units. Convert them to one.")
    return next(iter(stated), None)


def _times(
    names: Sequence[str], units: Sequence[str | None], headers: Sequence[str]
) -> list[tuple[tuple[int, ...], str | None]]:
    times: list[tuple[tuple[int, ...], str | None]] = []
    for pattern in _TIME_NAMES:
        if pattern is _TIME_NAMES[-1]:
            times += [
                (pair, None)
                for pair in _stamps(
                    [snake(header) if name else "" for header, name in zip(headers, names, strict=True)]
                )
            ]
        columns = [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]
        if not times:
            refuse_rivals(columns, headers, "time=N")
        for column in columns:
            unit = units[column] or unit_named(names[column])
            times.append(((column,), unit if unit in SECONDS else None))
    return times


def _stamps(names: Sequence[str]) -> list[tuple[int, ...]]:
    """Seconds and nanoseconds, side by side."""
    return [
        (column, column + 1)
        for column, (first, second) in enumerate(pairwise(names))
        if re.fullmatch(r"(\w*stamp_)?secs?", first) and re.fullmatch(r"(\w*stamp_)?n(ano)?secs?", second)
    ]
