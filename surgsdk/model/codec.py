"""Turns the model's dataclasses into bytes and back, field by field, as docs/model-format.md sets out."""

import math
import struct
from dataclasses import fields
from functools import cache
from io import BytesIO
from types import UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

import numpy as np

_SCALARS = {int: struct.Struct("<i"), bool: struct.Struct("<i"), float: struct.Struct("<f")}


def encode(value: Any, kind: Any = None) -> bytes:
    kind = kind or type(value)
    origin = get_origin(kind)
    if kind in _SCALARS:
        return _SCALARS[kind].pack(value)
    if kind is str:
        return encode(len(value.encode())) + bytes(value.encode())
    if origin is np.ndarray:
        array = np.asarray(value, _dtype(kind))
        return encode(array.shape, tuple[int, ...]) + array.tobytes()
    if origin is tuple:
        return encode(len(value)) + b"".join(encode(item, get_args(kind)[0]) for item in value)
    if origin is UnionType:
        return encode(get_args(kind).index(type(value))) + encode(value)
    return b"".join(encode(getattr(value, name), hint) for name, hint in _hints(kind).items())


def decode[T](data: bytes, kind: type[T]) -> T:
    """The inverse of `encode`, for bytes that the runtime has validated."""
    return cast(T, _read(BytesIO(data), kind))


def _read(source: BytesIO, kind: Any) -> Any:
    origin = get_origin(kind)
    if kind in _SCALARS:
        return kind(*_SCALARS[kind].unpack(source.read(4)))
    if kind is str:
        return source.read(_read(source, int)).decode(errors="replace")
    if origin is np.ndarray:
        shape, dtype = _read(source, tuple[int, ...]), _dtype(kind)
        return np.frombuffer(source.read(math.prod(shape) * dtype.itemsize), dtype).reshape(shape)
    if origin is tuple:
        return tuple(_read(source, get_args(kind)[0]) for _ in range(_read(source, int)))
    if origin is UnionType:
        return _read(source, get_args(kind)[_read(source, int)])
    return kind(*(_read(source, hint) for hint in _hints(kind).values()))


@cache
def _hints(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}


def _dtype(kind: Any) -> np.dtype[Any]:
    scalar = get_args(get_args(kind)[1])[0]
    return cast(np.dtype[Any], np.dtype(scalar).newbyteorder("<"))
