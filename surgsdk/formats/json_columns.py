"""The fast path for JSON whose frames all have the shape of the first. `json_frames` reads, and explains, any other."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.formats.limits import MAX_LINE
from surgsdk.formats.names import snake
from surgsdk.formats.table import check_size

DERIVED = (
    "normalized",
    "magnitude",
    "sqrMagnitude",
    "eulerAngles",
)  # Json.NET writes a Vector3's properties too
_WORTHWHILE = 1 << 16  # characters, which take about as long to read as the library does to load

# A cell's type; or an object's keys, or a list's indices, each with its own shape.
type Shape = type | tuple[tuple[str | int, Shape], ...]


def uniform_columns(text: str) -> dict[str, Sequence[object] | Float64] | None:
    """Of JSON Lines, or of a bare list. None where they are anything but regular."""
    if len(text) < _WORTHWHILE or text[0] not in "[{":
        return None
    import msgspec

    is_list, start = text[0] == "[", text.find("{")
    try:
        first, end = json.JSONDecoder().raw_decode(text[start : start + MAX_LINE])
    except ValueError:
        return None
    if not first or any(snake(key) in ("axes", "units") for key in first):
        return None
    shape, lines = _shape(first), 0 if is_list else text.count("\n")
    check_size(lines, len(list(_names(shape, ""))))
    try:
        if is_list:
            frames = _decoder(shape, True).decode(text)
        else:
            frames = _decoder(shape, False).decode_lines(text) if text[end : end + 1] == "\n" else []
    except msgspec.DecodeError:
        return None
    if len(frames) < 2 or not (is_list or len(frames) == lines + (text[-1] != "\n")):
        return None
    return dict(zip(_names(shape, ""), _columns(shape, frames), strict=True)) or None


def _shape(value: Any) -> Shape:
    if isinstance(value, dict | list):
        return tuple(
            (key, _shape(v)) for key, v in (value.items() if isinstance(value, dict) else enumerate(value))
        )
    return float if type(value) is int else type(value)


@lru_cache(16)
def _decoder(shape: Shape, is_list: bool) -> Any:
    import msgspec

    def kind(shape: Shape) -> Any:
        if isinstance(shape, type):
            return shape
        keys = {f"_{i}": str(key) for i, (key, _) in enumerate(shape)}
        fields = [(field, kind(inner)) for field, (_, inner) in zip(keys, shape, strict=True)]
        is_array = not shape or isinstance(shape[0][0], int)
        rename = None if is_array else keys
        return msgspec.defstruct(
            "Part", fields, rename=rename, array_like=is_array, forbid_unknown_fields=True, gc=False
        )

    return msgspec.json.Decoder(list[kind(shape)] if is_list else kind(shape))  # type: ignore[misc]


def _names(shape: Shape, name: str) -> Iterator[str]:
    if isinstance(shape, tuple):
        for key, inner in shape:
            if key not in DERIVED:
                yield from _names(inner, f"{name}.{key}" if name else str(key))
    elif shape is not type(None):
        yield name


def _columns(shape: Shape, parts: list[Any]) -> Iterator[Sequence[object] | Float64]:
    for i, (key, inner) in enumerate(shape if isinstance(shape, tuple) else ()):
        cells = map(attrgetter(f"_{i}"), parts)
        if key in DERIVED or inner is type(None):
            continue
        if isinstance(inner, tuple):
            yield from _columns(inner, list(cells))
        else:
            yield list(cells) if inner is str else np.fromiter(cells, np.float64, len(parts))
