"""JSON and JSON Lines: a list of objects, one for each frame, or a data frame's columns."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

from surgsdk.errors import Error
from surgsdk.formats.json_columns import DERIVED, uniform_columns
from surgsdk.formats.layouts import Layout
from surgsdk.formats.names import snake, unit_named
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.pose_names import names_a_position
from surgsdk.formats.table import CUT_OFF, Table, check_size, from_columns

_JSON, _JSON_LINES = Layout("JSON"), Layout("JSON Lines")
_LISTS = Layout("JSON", tools_in="rows")
_A_FRAME = Layout("A-Frame", time_units="ms", angles="yxz", angle_units="degrees", tools_in="rows")
_SPACE = re.compile(r"[\s,]*")


def read_json(text: str, options: ReadOptions) -> Table:
    try:
        if (columns := uniform_columns(text)) is not None:
            if text[0] == "[":
                return from_columns(_JSON, columns, lambda row: f"frame {row + 1}")
            return from_columns(_JSON_LINES, columns, lambda row: f"line {row + 1}")
        documents, lines, notes = _documents(text)
        if len(documents) == 1:
            table = _document(documents[0], options)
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


def _document(document: Any, options: ReadOptions) -> Table:
    lists = dict(_lists(document, ""))
    posed = {path: frames for path, frames in lists.items() if _has_pose(frames[0]) or _has_pose(frames[-1])}
    is_a_frame = bool(posed) and not options.columns and all(starmap(_is_a_frame, posed.items()))
    if len(posed := posed or lists) > 1 or (is_a_frame and options.tools):
        frames = [
            {"tool": path} | f | {"tool": path} for path in posed for f in posed[path] if isinstance(f, dict)
        ]
        places = [
            (path, number) for path in posed for number, f in enumerate(posed[path], 1) if isinstance(f, dict)
        ]
        table = from_columns(_LISTS, _columns(frames), lambda row: "{}, frame {}".format(*places[row]))
    else:
        table = from_columns(_JSON, _columns(_frames(document, posed)), lambda row: f"frame {row + 1}")
    if is_a_frame:
        table.layout, table.stated["axes"] = _A_FRAME, "openxr"
    return table


def _is_a_frame(path: str, frames: list[Any]) -> bool:
    """Whether these are the poses that A-Frame's motion capture keeps for each device."""
    parts = {f"{kind}.{axis}" for kind in ("position", "rotation") for axis in "xyz"}
    return path.endswith("_poses") and {name for name, _ in _cells(frames[0], "")} == {"timestamp", *parts}


def _frames(document: Any, lists: dict[str, list[Any]]) -> list[Any]:
    if lists:
        return next(iter(lists.values()))
    if isinstance(document, dict):
        return _data_frame_rows(document) or [document]
    if document and not any(isinstance(frame, dict) for frame in document):
        raise Error(
            "is JSON without a list of frame objects. Export it with an object for each frame, such as "
            '{"time": 0.02, "position": {"x": 0.1, "y": 1.2, "z": 0.3}}, or as CSV.'
        )
    return list(document)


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
            if key not in DERIVED:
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
