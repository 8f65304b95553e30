"""Which columns are a tool's position or rotation, by their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.formats.names import listed, snake, split_unit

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
_NUMBERED_ROTATION = rf"(?:(.*)_)?(?:{'|'.join(_ROTATION_WORDS)}|q)_?(\d+)"  # the rot0 of rot0_x
_A_ROTATION = rf"(^|_)({'|'.join(_ROTATION_WORDS)}|q|angles?)\d*(_|$)"


class Part(NamedTuple):
    tool: str
    kind: str
    part: str


Groups = dict[tuple[str, str], dict[str, list[int]]]


def names_a_position(headers: Sequence[str]) -> bool:
    """Whether these look like a recording's header."""
    names = [split_unit(header)[0] for header in headers]
    parts = {part.part for part in map(pose_part, names) if part}
    return parts >= set("xyz")


@lru_cache(64)
def loose_quaternions(headers: tuple[str, ...]) -> tuple[tuple[int, ...], ...]:
    """Columns such as x1, y1, z1 and w1, of which only the values can tell whether they are a rotation."""
    stems: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for column, name in enumerate(map(snake, headers)):
        if (part := pose_part(name)) and part.kind:
            continue
        if (stem := _stem(name)) is not None:
            stems[stem[0], stem[2]][stem[1]] = column
    return tuple(tuple(parts[part] for part in "xyzw") for parts in stems.values() if len(parts) == 4)


def _stem(name: str) -> tuple[str, str, str] | None:
    """`ctrl_w1` as ("ctrl", "w", "1")."""
    word = name.rstrip("0123456789")
    number, word = name[len(word) :], word.rstrip("_")
    return (word[:-1].rstrip("_"), word[-1], number) if word.endswith(tuple("xyzw")) else None


def inferred_rotations(
    named: dict[str, tuple[int, ...]],
    groups: Groups,
    loose: Sequence[tuple[int, ...]],
    headers: Sequence[str],
) -> tuple[dict[str, tuple[int, ...]], tuple[str, ...]]:
    """Gives rot0_x, or w0, to the tool pos0, and a lone quaternion to a lone tool. Notes tell of the rest."""
    strays = [
        (split[0], split[2], columns) for columns in loose if (split := _stem(snake(headers[columns[0]])))
    ]
    for (name, kind), group in groups.items():
        if not kind and name not in named and (match := re.fullmatch(_NUMBERED_ROTATION, name)):
            w = tuple(c for c, header in enumerate(headers) if snake(header) == f"{name}_w")
            if (columns := _columns(group, "xyz", headers)) and columns + w not in loose:
                strays.append((match[1] or "", match[2], columns + w))
    inferred, notes = {}, []
    for stem, number, columns in strays:
        if match := re.fullmatch(_NUMBERED_ROTATION, stem):
            stem, number = match[1] or "", match[2]
        pattern = rf"{re.escape(stem)}_?([a-z]*_?){number}" if number else re.escape(stem)
        owners = [tool for tool in named if re.fullmatch(pattern, tool)]
        owners = owners or (list(named) if len(named) == len(strays) == 1 else [])
        if len(owners) == 1 and not named[owners[0]] and owners[0] not in inferred:
            inferred[owners[0]] = columns
        elif not all(named.values()):
            notes.append(
                f"{listed(headers, columns)} are a rotation of no known tool, and were not used as one. "
                "Name the tool with --column TOOL_rotation=..."
            )
    return inferred, tuple(notes)


def pose_part(name: str) -> Part | None:
    for pattern in _POSE_NAMES if len(name) < 200 and name != "time" else ():
        if match := re.fullmatch(pattern, name):
            kind = "angles" if match["part"] in _ANGLE_NAMES else match["kind"]
            return Part(match["tool"] or "tool", kind, _ANGLE_NAMES.get(match["part"], match["part"]))
    return None


def _columns(group: dict[str, list[int]], parts: Sequence[str], headers: Sequence[str]) -> tuple[int, ...]:
    """The group's columns for these parts, or none if it lacks one."""
    if not all(part in group for part in parts):
        return ()
    for part in parts:
        refuse_rivals(group[part], headers, "position=, or rotation=")
    return tuple(group[part][0] for part in parts)


def refuse_rivals(columns: Sequence[int], headers: Sequence[str], example: str) -> None:
    if len(columns) > 1:
        rivals = " and ".join(f"{column + 1} ({headers[column]})" for column in columns[:4])
        raise Error(
            f"columns {rivals} mean the same. Choose by number, with --column {example}.", option="columns"
        )


def find_positions(
    groups: Groups, headers: Sequence[str], quaternions: Sequence[tuple[int, ...]]
) -> dict[str, tuple[int, ...]]:
    certain: dict[str, tuple[int, ...]] = {}
    likely = {}
    for (tool, kind), group in groups.items():
        if kind in (*_POSITION_WORDS, "p", "t", ""):
            columns = _columns(group, "xyz", headers) or _columns(group, "012", headers)
            if columns and (kind or tool == "tool"):
                if tool in certain:
                    refuse_rivals([certain[tool][0], columns[0]], headers, "position=")
                certain[tool] = columns
            elif columns and not re.search(f"{_NOT_A_PLACE}|{_A_ROTATION}", tool):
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
    if quaternions:
        lacks += f": {listed(headers, sorted(quaternions[0]))} is a unit quaternion, which is a rotation"
    has = (
        f"Its columns are {', '.join(filter(None, headers[:40]))[:600]}"
        if any(headers)
        else "It has no header"
    )
    raise Error(
        f"has {lacks}. {has}. Name them, or number them from 1, with --column position=X,Y,Z.",
        option="columns",
    )


def find_rotation(tool: str, groups: Groups, headers: Sequence[str], order: str | None) -> tuple[int, ...]:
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
