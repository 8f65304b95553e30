"""JSON and JSON Lines: a list of objects, one for each frame, or a data frame's columns."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from surgsdk.errors import Error
from surgsdk.formats.layouts import Layout
from surgsdk.formats.names import snake, unit_named
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.roles import names_a_position
from surgsdk.formats.table import CUT_OFF, Table, check_size, from_columns

_JSON, _JSON_LINES = Layout("JSON"), Layout("JSON Lines")
_DERIVED = (
    "normalized",
    "magnitude",
    "sqrMagnitude",
    "eulerAngles",
)  # Json.NET writes a Vector3's properties too
_SPACE = re.compile(r"[\s,]*")


def read_json(text: str, options: ReadOptions) -> Table:
    try:
        documents, lines, notes = _documents(text)
        if len(documents) == 1:
            frames = _frames(documents[0], options)
            table = from_columns(_JSON, _columns(frames), lambda row: f"frame {row + 1}")
        else:
            # A first line may describe the recording.
            skip = int(bool(documents) and _has_pose(documents[-1]) and not _has_pose(documents[0]))
            table = from_columns(
                _JSON_LINES, _columns(documents[skip:]), lambda row: f"line {lines[row + skip]}"
            )
    except RecursionError as error:
        raise Error("is nested too deeply to be a recording.") from error
    for key, value in documents[0].items() if isinstance(documents[0], dict) else ():
        if snake(key) in ("axes", "units") and isinstance(value, str):
            table.stated[snake(key)] = unit_named(value) or value.lower()
    table.notes += notes
    return table


def _documents(text: str) -> tuple[list[Any], list[int], list[str]]:
    """The values at the top level, the line of each, and a note if the last was cut off."""
    decoder = json.JSONDecoder(parse_int=float)
    documents: list[Any] = []
    lines = []
    at, counted, line = len(text) - len(text.lstrip()), 0, 1
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            document, end = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            is_at_end = not re.search(r"[}\]\n]", text[error.pos :].rstrip())
            if is_at_end and not documents and (closed := _close(text, decoder)):
                documents, lines = [closed], [line]
            if not (is_at_end and documents):
                raise Error(f"is not valid JSON: {error.msg}.", place=f"line {error.lineno}") from error
            return documents, lines, [f"line {error.lineno} {CUT_OFF}"]
        documents.append(document)
        lines.append(line)
        at = _SPACE.match(text, end).end()  # type: ignore[union-attr]
    return documents, lines, []


def _close(text: str, decoder: json.JSONDecoder) -> list[Any]:
    """The whole frames of a list that was never closed."""
    frames = []
    starts = list(re.finditer(r"\[\s*(?=\{)", text))
    # With a second list, the frames might be another tool's.
    at = starts[0].end() if len(starts) == 1 else len(text)
    try:
        while True:
            frame, end = decoder.raw_decode(text, at)
            frames.append(frame)
            at = _SPACE.match(text, end).end()  # type: ignore[union-attr]
    except json.JSONDecodeError:
        return frames


def _frames(document: Any, options: ReadOptions) -> list[Any]:
    lists = dict(_lists(document, ""))
    if not lists and isinstance(document, dict) and (rows := _data_frame_rows(document)):
        return rows
    posed = {
        path: frames for path, frames in lists.items() if _has_pose(frames[0]) or _has_pose(frames[-1])
    } or lists
    if len(posed) <= 1:
        return next(iter(posed.values()), document if isinstance(document, list) else [document])
    wanted = snake(options.tools[0].rpartition("=")[2]) if len(options.tools) == 1 else ""
    if wanted not in posed:
        raise Error(
            f"holds several lists of frames ({', '.join(posed)}). Choose one with --tool.", option="tools"
        )
    return [{**frame, "tool": wanted} for frame in posed[wanted] if isinstance(frame, dict)]


def _data_frame_rows(document: dict[str, Any]) -> list[Any]:
    """The frames in the layouts that pandas writes: split, by index and by columns."""
    names, data = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(data, list):
        return [dict(zip(map(str, names), _series(row), strict=False)) for row in data]
    columns = {name: cells for name, value in document.items() if (cells := _series(value))}
    length = max(map(len, columns.values()), default=0)
    columns = {name: cells for name, cells in columns.items() if len(cells) == length}
    rows = zip(*columns.values(), strict=True) if length > 4 else ()  # up to 4 are the parts of one pose
    return _series(document) or [dict(zip(columns, row, strict=True)) for row in rows]


def _series(value: Any) -> list[Any]:
    """The items of a list, or of an object whose keys are row numbers."""
    if isinstance(value, dict) and all(key[:1].isdigit() for key in value):
        return list(value.values())
    return value if isinstance(value, list) else []


def _lists(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield snake(path), value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _lists(inner, f"{path} {key}")


def _has_pose(frame: Any) -> bool:
    names = [name for name, _ in _cells(frame, "")]
    check_size(1, len(names))
    return names_a_position(
        [name.replace(".0", ".x").replace(".1", ".y").replace(".2", ".z") for name in names]
    )


def _cells(value: Any, name: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _DERIVED:
                yield from _cells(inner, f"{name}.{key}" if name else str(key))
    elif value is not None:
        yield name, value


def _columns(frames: Sequence[Any]) -> dict[str, Sequence[object]]:
    columns: dict[str, list[object]] = {}
    for row, frame in enumerate(frames):
        for name, value in _cells(frame, ""):
            if name not in columns:
                check_size(len(frames), len(columns) + 1)
                columns[name] = ["nan"] * len(frames)
            columns[name][row] = value
    if not columns:
        raise Error("has no frames.")
    return dict(columns)
