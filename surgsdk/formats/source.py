"""From a file to its bytes or its text, within the limits: plain, gzipped or an Excel workbook."""

import io
import os
import re
import zlib
from collections.abc import Callable
from typing import IO, cast

import numpy as np

from surgsdk.errors import Error
from surgsdk.formats.limits import MAX_BYTES, MAX_ROWS, SMALL, too_large, unpacked_limit
from surgsdk.formats.others import refuse_others

BAGS = {b"#ROSBAG V": ".bag", b"\x89MCAP": ".mcap", b"SQLite format 3\0": ".db3"}
_READ_WHOLE, _UNMEASURED = 1 << 20, 16 << 20  # bytes
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: str, max_bytes: int = MAX_BYTES, is_wanted: Callable[[str], object] = bool) -> str:
    """The file's text, with \\n for every line end. Errors leave naming the file to the caller.

    Of a workbook, it is the first worksheet that `is_wanted`, or else the first.
    """
    return text_of(read_content(path, max_bytes), max_bytes, is_wanted)


def read_content(path: str, max_bytes: int = MAX_BYTES) -> bytes | str:
    """Unpacked, and less a sequence's images. Of a bag, which may hold hours of video, only the start.

    A long file of plain text comes decoded.
    """
    try:
        with io.FileIO(path) as file:
            return _content(file, max_bytes)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise Error(f"cannot be read: {getattr(error, 'strerror', None) or error}.") from error


def text_of(data: bytes | str, max_bytes: int = MAX_BYTES, is_wanted: Callable[[str], object] = bool) -> str:
    if isinstance(data, bytes) and data.startswith(_ZIP):
        from surgsdk.formats.workbook import worksheet

        return worksheet(data, max_bytes, is_wanted)
    text = data if isinstance(data, str) else decode(data)
    if not text or text.isspace():
        raise Error("is empty.")
    return text


def decode(data: bytes) -> str:
    encoding = "ascii"
    # Loading the library takes longer than scoring a file, and ASCII leaves it nothing to tell.
    if not data.isascii() or 0 in data[:2]:
        import chardet

        found = chardet.detect(data.rstrip(b"\0"), include_encodings=_ENCODINGS, max_bytes=len(data))
        encoding = found["encoding"] or encoding
    elif b"\r" in data and len(data) - len(bare := data.replace(b"\r", b"")) == _lines(bare):
        data = bare  # the same as below, several times sooner
    text = data.decode(encoding, "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\0\x1a")  # what a crash or DOS leaves at the end


def _lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _content(raw: io.FileIO, max_bytes: int) -> bytes | str:
    size = os.fstat(raw.fileno()).st_size
    file: IO[bytes] = raw
    start = raw.read(size if size <= _READ_WHOLE else 4096)
    if not size:  # a pipe, perhaps
        file = io.BytesIO(
            start := io.BufferedReader(io.FileIO(raw.fileno(), closefd=False)).read(max_bytes + 1)
        )
        size = len(start)
    refuse_others(start)
    if start.startswith(tuple(BAGS)):
        return start[:16]
    if start.startswith(_GZIP):
        import gzip

        file.seek(0)
        file = cast(IO[bytes], gzip.GzipFile(fileobj=file))
        return _first(file, _measure(file, max_bytes, unpacked_limit(size, max_bytes)))
    is_sequence = _end_of_fields(start)
    if size > max_bytes and not is_sequence:
        raise too_large(max_bytes)
    if len(start) == size <= _READ_WHOLE and not is_sequence:
        return start
    file.seek(0)
    file = io.BufferedReader(raw) if file is raw else file
    return _first(file, _measure(file, max_bytes, max_bytes) if is_sequence or size > _UNMEASURED else size)


def _first(file: IO[bytes], size: int) -> bytes | str:
    """Decodes plain text by the block: the fresh memory for copies of the whole takes longer than parsing it."""
    file.seek(0)
    text = ""
    while (left := size - file.tell()) > 0 and (block := file.read(min(left, max(size // 32, 1 << 18)))):
        if block.endswith(b"\r") and len(block) < left:
            block += file.readline(left - len(block))
        if not block.isascii() or 0 in block:
            file.seek(0)
            return file.read(size)
        text += decode(block)
    return text


def _end_of_fields(start: bytes) -> bytes | None:
    """In a PLUS sequence, a pattern for what precedes the images, which may take gigabytes."""
    if start.startswith(b"NRRD"):
        return rb"\n\r?\n"
    return rb"\nElementDataFile" if b"ObjectType" in start[:200] or b"NDims" in start[:200] else None


def _measure(file: IO[bytes], max_bytes: int, limit: int) -> int:
    """The bytes to read. It goes through them without keeping any, so that a refusal needs little memory."""
    size = lines = 0
    before, end = b"", None
    while chunk := file.read(SMALL):
        if not size:
            refuse_others(chunk)
            end = _end_of_fields(chunk)
        if end and (image := re.search(end, before + chunk)):
            size += image.end() - len(before)
            break
        size, before = size + len(chunk), chunk[-20:]
        lines += _lines(chunk)
        if size > limit:
            raise too_large(max_bytes)
        if lines > MAX_ROWS:
            raise Error(f"has more than the limit of {MAX_ROWS:,} lines. Split it into single actions.")
    return size
