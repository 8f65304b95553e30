"""Which files are recordings and which are label sheets, among those that a user's paths stand for."""

import io
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from surgsdk.errors import Error
from surgsdk.formats.finding import expand
from surgsdk.output.notes import tell
from surgsdk.output.replacing import PathLike

_NUMBERS_AS_SPACES = bytes.maketrans(b"0123456789+-.,;", b" " * 15)
_NOTHING = "no recordings were found there."


def find_recordings(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """The recordings that these files, folders, glob patterns and label sheets stand for, in a stable order.

    A file that does not exist is kept, so that it gets its own error and the rest go on.
    """
    given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    found: list[str] = []
    for path in given:
        recordings, sheets = discover(path)
        if sheets == [path]:
            from surgsdk.sheets import listed_files

            # The shell's *.csv names a sheet beside its own recordings.
            named = set(map(os.path.realpath, given))
            found += [str(file) for file in listed_files(path) if os.path.realpath(file) not in named]
        elif not recordings:
            raise Error(_NOTHING, path)
        found += recordings
    return found


def find_participants(paths: Iterable[str]) -> dict[str, str]:
    """Whose each recording is, where one of these paths is a sheet that says."""
    from surgsdk.sheets import examine_sheet

    sheets = [path for path in paths if discover(path)[1] == [path]]
    rows = [row for path in sheets for row in examine_sheet(path, rated=False)[0].rows]
    return {str(row.file): row.participant for row in rows}


def with_targets(files: list[str], paths: Iterable[str], common: str | None) -> list[tuple[str, Path | None]]:
    """Each recording with the target that a sheet among the paths gives it. No target counts as a recording."""
    targets: dict[str, Path] = {}
    for path in paths:
        if os.path.isfile(path) and not _is_native(_start(path)):  # noqa: PTH113
            from surgsdk.sheets import is_sheet
            from surgsdk.sheets.sheet import listed_targets

            listed = listed_targets(path) if is_sheet(path) else {}
            targets |= {os.path.realpath(file): target for file, target in listed.items() if target}
    if not (targets or common):
        return [(file, None) for file in files]
    real = {file: os.path.realpath(file) for file in files}
    lines = {os.path.realpath(line) for line in [*targets.values(), common] if line}
    kept = [file for file in files if real[file] not in lines or _is_native(_start(file))]
    return [(file, targets.get(real[file])) for file in kept]


def discover(path: str) -> tuple[list[str], list[str]]:
    """The recordings and the sheets that a path is, holds or matches. Earlier results among them are neither."""
    skipped: dict[str, tuple[int, str]] = {}
    inside = expand(path, partial(_count, skipped))
    if inside is None and not os.path.isfile(path):  # noqa: PTH113 - a pipe can be read only once
        return [path], []
    recordings, sheets = [], []
    # A file that starts with the very words of a recording is one too, which spares it the closer look.
    familiar: set[int] = set()
    for file in [path] if inside is None else inside:
        start = _start(file)
        if not _is_native(start) and (words := _words(start)) not in familiar:
            from surgsdk.output.kinds import is_result
            from surgsdk.sheets import is_sheet

            if inside and is_result(file):
                continue
            if is_sheet(file):
                sheets.append(file)
                continue
            familiar.add(words)
        recordings.append(file)
    if not (recordings or sheets):
        raise Error(f"{_NOTHING} {_skipping(skipped)}" if skipped else _NOTHING, path)
    if skipped:
        tell(path, [_skipping(skipped)])
    return recordings, sheets


def _count(skipped: dict[str, tuple[int, str]], file: str) -> None:
    """Keeps, for each suffix, a count and the first name."""
    suffix = os.path.splitext(name := os.path.basename(file))[1].lower()  # noqa: PTH119, PTH122
    count, first = skipped.get(suffix, (0, name))
    skipped[suffix] = count + 1, min(first, name)


def _skipping(skipped: dict[str, tuple[int, str]]) -> str:
    kinds = [
        first + f" and {count - 1} more {suffix or 'without a suffix'}" * (count > 1)
        for suffix, (count, first) in sorted(skipped.items())
    ]
    others = f", and {len(kinds) - 20} other kinds" * (len(kinds) > 20)
    return (
        f"Skipped files of other kinds: {', '.join(kinds[:20])}{others}. "
        "Name one to have it read, or to learn how to export it."
    )


def _start(path: str) -> bytes:
    try:
        with io.FileIO(path) as file:
            return file.read(4096)
    except OSError:  # whoever reads it says why
        return b""


def _is_native(start: bytes) -> bool:
    return start.startswith((b"time,", b"# axes")) and b"pos_x" in start[:256]


def _words(start: bytes) -> int:
    return hash(frozenset(start.translate(_NUMBERS_AS_SPACES).split()))
