"""How large a recording may be."""

from surgsdk import _runtime
from surgsdk.errors import Error

MAX_BYTES = 512 << 20  # after decompression
MAX_ROWS = 5_000_000
MAX_COLUMNS = 4096
MAX_LINE = 131_072  # characters, the most that the csv module takes in a cell
MAX_CELLS = 64_000_000
MAX_SECONDS = _runtime.MAX_SECONDS
MAX_EXPANSION = 200  # of a compressed file; recordings reach about 10
SMALL = 4 << 20  # bytes, to which any file may unpack


def unpacked_limit(packed: int, max_bytes: int = MAX_BYTES) -> int:
    return min(max_bytes, max(SMALL, packed * MAX_EXPANSION))


def too_large(max_bytes: int = MAX_BYTES) -> Error:
    return Error(
        f"is past the size limit: {max_bytes >> 20} MiB or, if it is packed, {MAX_EXPANSION} times its own size."
    )
