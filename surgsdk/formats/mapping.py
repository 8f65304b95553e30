"""Renaming a table's columns by the user's mapping."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from surgsdk.errors import Error
from surgsdk.formats.layouts import MATRIX, POSITION, QUATERNION
from surgsdk.formats.names import snake, split_unit

_ROTATION_PART = r"(.*?)(?:rot|rotation|orientation|quat|quaternion|q)_?([xyzw])"


def mapped_names(
    headers: Sequence[str], own_headers: Sequence[str], mapping: Mapping[str, Any]
) -> tuple[list[str], list[str | None], tuple[int, ...]]:
    """Each column's name ("" to ignore it) and stated unit, and the columns of a clock in parts."""
    names = [split_unit(header)[0] for header in headers]
    units = [split_unit(header)[1] for header in headers]
    renamed: dict[int, str] = {}
    clock: tuple[int, ...] = ()
    for target, own in mapping.items():
        columns = tuple(find_column(name, headers, own_headers) for name in own)
        if snake(target) == "time" and len(columns) in (2, 3, 4):
            clock = columns
            renamed |= dict.fromkeys(columns, "")
        else:
            renamed |= zip(columns, _targets(snake(target), [names[c] for c in columns]), strict=True)
    # A header that needs its poses mapped cannot be trusted for the rest.
    if any(name.endswith("pos_x") for name in renamed.values()):
        names = [name if re.fullmatch("time|time_?stamp|t|tool|sec|nanosec", name) else "" for name in names]
    # The mapped parts of a rotation join those that the header has right, or replace them all.
    rotations = {name.rpartition("rot_")[0] for name in renamed.values() if "rot_" in name}
    is_whole = any(snake(target).endswith("rotation") for target in mapping)
    for column, name in enumerate(names):
        if (part := re.fullmatch(_ROTATION_PART, name)) and part[1] in rotations:
            names[column] = "" if is_whole else f"{part[1]}rot_{part[2]}"
    names = [renamed.get(c, "" if name in renamed.values() else name) for c, name in enumerate(names)]
    pose_or_time = re.compile(r"time|(.*_)?(pos|rot)_\w\w?")
    for column, name in renamed.items():
        units[column] = units[column] if pose_or_time.fullmatch(name) else None
    return names, units, clock


def find_column(wanted: str, headers: Sequence[str], own_headers: Sequence[str]) -> int:
    """By the layout's name for it, the file's own, or its number."""
    found: list[int] = []
    for names in (headers, own_headers):
        found = found or [column for column, name in enumerate(names) if name == wanted.strip()]
        found = found or [
            column for column, name in enumerate(names) if name and snake(name) == snake(wanted)
        ]
    if len(found) > 1:
        raise Error(
            f"has {len(found)} columns named {wanted}. Give --column the number of one, from 1.",
            option="columns",
        )
    if found:
        return found[0]
    if re.fullmatch(r"\d{1,5}", wanted.strip()) and 1 <= int(wanted) <= len(headers):
        return int(wanted) - 1
    listed = ", ".join(filter(None, headers[:40]))[:600] or f"numbered 1 to {len(headers)}"
    raise Error(f"has no column {wanted}, which --column names. Its columns are {listed}.", option="columns")


def _targets(target: str, own: Sequence[str]) -> Sequence[str]:
    """The native names that a target such as left_position stands for."""
    if target == "ignore":
        return [""] * len(own)
    tool, _, kind = target.rpartition("_")
    parts: Sequence[str] = ()
    if kind == "position" and len(own) == 3:
        parts = POSITION
    elif kind == "rotation" and len(own) == 4:
        letters = [name[-1:] for name in own]
        parts = [f"rot_{part}" for part in (letters if sorted(letters) == sorted("xyzw") else "0123")]
    elif kind == "rotation":
        parts = {3: QUATERNION[:3], 9: MATRIX}.get(len(own), ())
    elif kind != "position" and len(own) == 1:
        return [target]
    if not parts:
        raise Error(
            f"--column {target} was given {len(own)} columns. A position takes 3, a rotation 3, 4 or 9, "
            "a time 1 to 4, and anything else 1.",
            option="columns",
        )
    return [f"{tool}_{part}".lstrip("_") for part in parts]
