"""Which files are recordings, among those that a user's paths stand for."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from surgsdk.errors import Error
from surgsdk.formats.finding import expand
from surgsdk.output.replacing import PathLike

_ENOUGH_ALIKE = 20


def find_recordings(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """The recordings that these files, folders, glob patterns and label sheets stand for, in a stable order.

    A file that does not exist is kept, so that it gets its own error and the rest go on.
    """
    given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    found: list[str] = []
    for path in given:
        if (inside := expand(path)) is not None:
            recordings = list(_only_recordings(inside))
            if not recordings:
                raise Error(f"{path}: no recordings were found there.")
            found += recordings
        elif os.path.isfile(path) and not _is_native(path) and _is_sheet(path):  # noqa: PTH113
            from surgsdk.sheets import listed_files

            # The shell's *.csv names a sheet beside its own recordings.
            named = set(map(os.path.realpath, given))
            found += [str(file) for file in listed_files(path) if os.path.realpath(file) not in named]
        else:
            found.append(path)
    return found


def _only_recordings(files: list[str]) -> Iterator[str]:
    """A file whose name differs from several recordings' only in its digits is one too, and need not be opened."""
    alike: Counter[bytes] = Counter()
    for file in files:
        kind = os.fsencode(file).translate(None, b"0123456789")
        if alike[kind] >= _ENOUGH_ALIKE or _is_native(file) or not (_is_result(file) or _is_sheet(file)):
            alike[kind] += 1
            yield file


def _is_native(path: str) -> bool:
    """The usual answer, reached without loading the sheet reader."""
    with suppress(OSError), io.FileIO(path) as file:
        return (start := file.read(256)).startswith((b"time,", b"# axes")) and b"pos_x" in start
    return False


def _is_result(path: str) -> bool:
    from surgsdk.output.kinds import is_result

    return is_result(path)


def _is_sheet(path: str) -> bool:
    from surgsdk.sheets import is_sheet

    return is_sheet(path)
