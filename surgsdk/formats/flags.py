"""Columns that say whether a tool is tracked: which they are, and what their cells mean."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Bool
from surgsdk.errors import Error
from surgsdk.formats.names import shown, snake
from surgsdk.formats.table import Table

LOST = (
    "missing",
    "invalid",
    "lost",
    "occluded",
    "disabled",
    "out_of_view",
    "out_of_volume",
    "not_tracked",
    "untracked",
    "disconnected",
)
_TRACKED = ("ok", "valid", "tracked", "tracking", "enabled", "visible", "good", "running_ok", "connected")
_YES = ("yes", "y", "t", "on", "wahr", "vrai")
_NO = ("no", "n", "f", "off", "falsch", "faux")
_OF_LOSS = set(LOST) - {"disabled"}  # which is as often said of a cautery or a gripper

# Less its tool and its underscores, a flag's name is a verdict among words for the pose: bPoseIsValid.
# Any other word makes it a verdict on something else, as in gaze_valid.
_POSE = "pose|position|pos|rotation|rot|orientation|transform|tracking|tracker|marker"
_AROUND = f"(?:{_POSE}|data|frame|sample|device|controller|tool|sensor|is|has|flag)*"
_GOOD = "valid|tracked|tracking|visible"
_VERDICTS = {
    "lost": f"lost|occluded|missing|(?:not|no|un|in)(?:{_GOOD})",
    "code": f"(?:{_POSE})status|tracking(?:state|result)",
    # These three are often a phase of the task or a kind of tracker, so their cells decide.
    "status": "status",
    "state": "state",
    "tracking": "tracking",
    "good": f"{_GOOD}|(?:{_POSE})(?:is)?(?:ok|good|found|available)",
}
_STEMS = ("valid", "track", "visible", "lost", "occluded", "missing", "stat", "ok", "good", "found", "avail")


class Flag(NamedTuple):
    column: int
    kind: str  # a key of _VERDICTS


def find_flags(
    names: dict[int, str], tools: Collection[str], mapped: Collection[str] = ()
) -> dict[str, list[Flag]]:
    """Each tool's flags among these columns. One that names no tool is for them all.

    A column named `valid` settles the matter: beside it, only one that the user has `mapped` is a flag.
    """
    flags: dict[str, list[Flag]] = {tool: [] for tool in tools}
    for column, name in names.items():
        if not any(stem in name for stem in _STEMS):
            continue  # the usual answer, reached without compiling a pattern
        for owner in (*sorted(tools, key=len, reverse=True), None):
            if kind := _kind(name if owner is None else _without(owner, name)):
                for tool in tools if owner is None else (owner,):
                    flags[tool].append(Flag(column, kind))
                break
    for tool, found in flags.items():
        if explicit := next((name for name in (f"{tool}_valid", "valid") if name in names.values()), None):
            flags[tool] = [flag for flag in found if names[flag.column] in (explicit, *mapped)]
    return flags


def tells_of_tracking(table: Table, flag: Flag) -> bool:
    """Whether the cells bear out the column's name, which `recording`, `optical` or `open` do not."""
    words = set(map(snake, table.words[flag.column].texts)) if flag.column in table.words else set()
    if flag.kind == "state":
        return bool(words & _OF_LOSS)
    if not words or flag.kind in ("good", "lost", "code"):
        return True
    if flag.kind == "status":
        return bool(words & {*_OF_LOSS, *_TRACKED} - {"enabled"})
    return bool(words & {*LOST, *_TRACKED, *_YES, *_NO})


def is_tracked(table: Table, flags: Sequence[Flag]) -> Bool:
    """(M,): where none of the flags tells of a loss."""
    result = np.ones(len(table.values), bool)
    for column, kind in (flag for flag in flags if tells_of_tracking(table, flag)):
        name, words = table.names[column], table.words.get(column)
        values = table.values[:, column].copy()
        numbers = values[~np.isnan(values)]
        codes = set(numbers.tolist()) if kind in ("code", "status") else set()
        if len(codes) > 1 and not (kind == "code" and codes == {0, 1} and numbers.mean() > 0.5):
            remedy = f"Give --column valid={name} if 1 is tracked, lost={name} if 0 is, or ignore={name}."
            table.problems.append(
                Error(f"{name} holds codes that may or may not tell of tracking. {remedy}", option="columns")
            )
            continue
        if len(codes) == 1:
            values[~np.isnan(values)] = 1  # a code that never changes tells of no loss
        yes, no = (LOST, _TRACKED) if kind == "lost" else (_TRACKED, LOST)
        meanings = dict.fromkeys(_YES + yes, 1.0) | dict.fromkeys(_NO + no, 0.0)
        unknown = []
        if words:
            if table.layout.tracked:
                meanings = {word: float(word in table.layout.tracked) for word in map(snake, words.texts)}
            rows = words.rows
            values[rows] = np.array([meanings.get(snake(word), np.nan) for word in words.texts])[
                words.codes[rows]
            ]
            unknown = rows[np.isnan(values[rows])].tolist()
        if words and unknown:
            text = f"{name} is {shown(words.at(unknown[0]) or '')}, which is no known tracking state."
            table.complain(unknown, f"{text} Write 1 or 0, or give --column ignore={name}.", "columns")
        elif not np.isnan(values).all():
            result &= ~(values > 0) if kind == "lost" else values > 0
    return result


def _without(tool: str, name: str) -> str:
    """The rest of a name that holds the tool's, as a word anywhere or run together with the verdict; else ""."""
    if f"_{tool}_" in f"_{name}_":
        return f"_{name}_".replace(f"_{tool}_", "_", 1).strip("_")
    return name.removeprefix(tool) if name.startswith(tool) else ""


def _kind(name: str) -> str | None:
    letters = re.sub("^b_(?=is|has|pos|track)", "", name).replace("_", "")  # b, for "bool" in C++
    verdicts = _VERDICTS.items() if len(letters) < 40 else ()
    return next(
        (kind for kind, verdict in verdicts if re.fullmatch(f"{_AROUND}(?:{verdict}){_AROUND}", letters)),
        None,
    )
