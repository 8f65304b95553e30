"""What each column means, from its name and the user's mapping."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.formats.flags import Flag, find_flags
from surgsdk.formats.mapping import mapped_names
from surgsdk.formats.names import ANGLES, listed, snake, split_unit, unit_named
from surgsdk.formats.options import ReadOptions
from surgsdk.motion.units import METRES, SECONDS

_POSITION_WORDS = ("pos", "position", "loc", "location", "translation")
_ROTATION_WORDS = ("rot", "rotation", "orientation", "ori", "quat", "quaternion", "euler")
_KINDS = "|".join((*_POSITION_WORDS, *_ROTATION_WORDS))
_ANGLE_NAMES = {"roll": "x", "pitch": "y", "yaw": "z"}
_PART = r"(?P<part>[xyzw0-4]|[1-3][1-3]|roll|pitch|yaw)"
# Each is compiled only once a name gets that far, and a native header needs only the first.
_POSE_NAMES = (
    rf"(?:(?P<tool>.*)_)?(?P<kind>{_KINDS})(?:_?angles?)?_?{_PART}",  # left_pos_x
    rf"(?P<tool>.+?)(?P<kind>{_KINDS})_?{_PART}",  # leftposx, psm1position_x
    rf"(?:(?P<tool>.*)_)?(?P<part>[xyzw])_?(?P<kind>{_KINDS})",  # left_x_pos
    rf"(?P<kind>{_KINDS})_(?P<tool>.+)_{_PART}",  # pos_left_x
    rf"(?P<kind>{_KINDS})_?(?P<part>[xyzw])_(?P<tool>.+)",  # pos_x_left
    r"(?:(?P<tool>.*)_)?(?P<kind>q)_?(?P<part>[xyzw0-4])",  # left_qx
    r"(?:(?P<tool>.*)_)?(?P<kind>[ptr])(?P<part>[xyzw])",  # left_tx
    r"(?:(?P<tool>.*)_)?(?P<kind>)(?P<part>[xyz]|roll|pitch|yaw)",  # left_x
)
_NOT_A_PLACE = r"vel|acc|force|torque|gyro|mag|scale|angular|dir|forward|normal|speed|error|twist"
# From the most to the least certain.
_TIME_NAMES = (
    "time",
    "time_?stamp|stamp",
    "t|(elapsed|unity|game|real|sim|unix|system|frame)_?time|time_(elapsed|since_\\w+)|elapsed",
    "date_?time",
    "date",
    "seconds|secs|millis|milliseconds|ms",
)
_COUNTER = re.compile(r"frame(_?(number|count|index|id|no))?")
_TOOL_LABEL = re.compile(
    r"(tool|device|object|controller|hand|tracker|sensor|body|marker|joint|node)(_?(id|name))?|name"
)
_NOT_MOTION = re.compile(
    r"|unnamed_\d+|index|id|row|sample|seq|(participant|subject|session|trial)(_\w+)?|score|rating"
)


class ToolColumns(NamedTuple):
    """`rotation` is empty, or has three Euler angles, a quaternion's xyzw or a matrix by rows."""

    name: str
    position: tuple[int, ...]
    rotation: tuple[int, ...]
    flags: tuple[Flag, ...]
    units: str | None
    angle_units: str | None
    has_named_angles: bool


class Roles(NamedTuple):
    """Column numbers. `times` are rivals, the likeliest first: each one column, or a clock's parts."""

    tools: tuple[ToolColumns, ...]
    times: tuple[tuple[tuple[int, ...], str | None], ...]
    counter: int | None
    tool_label: int | None
    extras: tuple[tuple[str, int], ...]
    bookkeeping: tuple[str, ...]  # the headers of counters and IDs


class _Part(NamedTuple):
    tool: str
    kind: str
    part: str


_Groups = dict[tuple[str, str], dict[str, list[int]]]


def names_a_position(headers: Sequence[str]) -> bool:
    """Whether these look like a recording's header."""
    names = [split_unit(header)[0] for header in headers]
    parts = {part.part for part in map(_pose_part, names) if part}
    return parts >= set("xyz")


@lru_cache(64)
def find_roles(headers: tuple[str, ...], options: ReadOptions) -> Roles:
    names, units, clock = mapped_names(headers, options.columns)
    groups: _Groups = defaultdict(lambda: defaultdict(list))
    others = {}
    for column, name in enumerate(names):
        if part := _pose_part(name):
            groups[part.tool, part.kind][part.part].append(column)
        elif name not in ("", "time"):
            others[column] = name
    positions = _positions(groups, headers)
    flags = find_flags(others, positions, [snake(target) for target in options.columns])
    tools = []
    for tool, position in positions.items():
        rotation = _rotation(tool, groups, headers, options.quaternion_order)
        tools.append(
            ToolColumns(
                tool,
                position,
                rotation,
                tuple(flags[tool]),
                _one_unit(position, units, METRES, headers),
                _one_unit(rotation, units, ANGLES, headers),
                bool(rotation) and names[rotation[0]].endswith("roll"),
            )
        )
    times = [(clock, None)] if clock else _times(names, units, headers)
    counter, label = (
        next((c for c, n in enumerate(names) if p.fullmatch(n)), None) for p in (_COUNTER, _TOOL_LABEL)
    )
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
    return Roles(tuple(tools), tuple(times), counter, label, tuple(extras.items()), bookkeeping)


def _pose_part(name: str) -> _Part | None:
    for pattern in _POSE_NAMES if len(name) < 200 and name != "time" else ():
        if match := re.fullmatch(pattern, name):
            kind = "angles" if match["part"] in _ANGLE_NAMES else match["kind"]
            return _Part(match["tool"] or "tool", kind, _ANGLE_NAMES.get(match["part"], match["part"]))
    return None


def _columns(group: dict[str, list[int]], parts: Sequence[str], headers: Sequence[str]) -> tuple[int, ...]:
    """The group's columns for these parts, or none if it lacks one."""
    if not all(part in group for part in parts):
        return ()
    for part in parts:
        _refuse_rivals(group[part], headers, "position=, or rotation=")
    return tuple(group[part][0] for part in parts)


def _refuse_rivals(columns: Sequence[int], headers: Sequence[str], example: str) -> None:
    if len(columns) > 1:
        rivals = " and ".join(f"{column + 1} ({headers[column]})" for column in columns[:4])
        raise Error(
            f"columns {rivals} mean the same. Choose by number, with --column {example}.", option="columns"
        )


def _positions(groups: _Groups, headers: Sequence[str]) -> dict[str, tuple[int, ...]]:
    certain: dict[str, tuple[int, ...]] = {}
    likely = {}
    for (tool, kind), group in groups.items():
        if kind in (*_POSITION_WORDS, "p", "t", ""):
            columns = _columns(group, "xyz", headers) or _columns(group, "012", headers)
            if columns and (kind or tool == "tool"):
                if tool in certain:
                    _refuse_rivals([certain[tool][0], columns[0]], headers, "position=")
                certain[tool] = columns
            elif columns and not re.search(_NOT_A_PLACE, tool):
                likely[tool] = columns
    if certain or likely:
        return certain or likely
    partial = [
        group for (_, kind), group in groups.items() if kind in _POSITION_WORDS and set(group) < set("xyz")
    ]
    lacks = (
        f"no column pos_{min(set('xyz') - set(partial[0]))}"
        if partial
        else "no position columns that are known by name"
    )
    has = (
        f"Its columns are {', '.join(filter(None, headers[:40]))[:600]}"
        if any(headers)
        else "It has no header"
    )
    raise Error(
        f"has {lacks}. {has}. Name them, or number them from 1, with --column position=X,Y,Z.",
        option="columns",
    )


def _rotation(tool: str, groups: _Groups, headers: Sequence[str], order: str | None) -> tuple[int, ...]:
    own = {kind: group for (name, kind), group in groups.items() if name == tool}
    found = []
    for kind, group in own.items():
        if kind not in (*_ROTATION_WORDS, "q", "r", "angles"):
            continue
        numbered = _columns(group, "0123", headers) or _columns(group, "1234", headers)
        if numbered and not order:
            raise Error(
                f"{listed(headers, numbered)} do not say where the quaternion's W is. "
                "Give --quaternion-order xyzw or wxyz.",
                option="quaternion_order",
            )
        columns = (
            _columns(group, "xyzw", headers)
            or ((*numbered[1:], numbered[0]) if numbered and order == "wxyz" else numbered)
            or _columns(group, [row + column for row in "123" for column in "123"], headers)
            or (
                ()
                if "w" in group or kind == "r"
                else _columns(group, "xyz", headers) or _columns(group, "012", headers)
            )
        )
        if not columns and len(group) > 1 and kind not in ("r", "angles"):
            present = ", ".join(headers[column[0]] for column in group.values())
            raise Error(
                f"{present} are only part of a rotation. Name it all with --column rotation=X,Y,Z,W.",
                option="columns",
            )
        found.append(columns)
    return max(found, key=len, default=())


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
        columns = [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]
        if not times:
            _refuse_rivals(columns, headers, "time=N")
        for column in columns:
            unit = units[column] or unit_named(names[column])
            times.append(((column,), unit if unit in SECONDS else None))
    return times
