"""The files in a folder, or behind a glob pattern, that may be recordings."""

import os
import re
from collections.abc import Iterator

from surgsdk.errors import Error

SUFFIX = re.compile(r"(\.(csv|tsv|txt|tum|json|jsonl|ndjson|mha|mhd|xlsx)(\.gz)?|\.gz)$", re.IGNORECASE)
_PASSED_OVER = re.compile(r"\.|~\$|(__macosx|readme|licen[cs]e)(\.\w+)?$", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")

# Paths here are strings: a Path for each of 10,000 files would cost as much as reading them.
# ruff: noqa: PTH110, PTH112, PTH118, PTH207


def expand(path: str) -> list[str] | None:
    """The files under a folder or matching a pattern, or None where the path is neither."""
    if os.path.isdir(path):
        return list(files_under(path))
    if not re.search(r"[*?[]", path) or os.path.exists(path):
        return None
    import glob

    matches = sorted(glob.glob(path, recursive=True), key=_natural)
    found = (files_under(match) if os.path.isdir(match) else [match] for match in matches)
    return list(dict.fromkeys(file for files in found for file in files))


def files_under(folder: str, deep: bool = True, parents: tuple[str, ...] = ()) -> Iterator[str]:
    """Files with a recording's suffix, in the order of their names, where T2 comes before T10."""
    if (real := os.path.realpath(folder)) in parents:
        return  # a link that leads back up
    try:
        with os.scandir(folder) as entries:
            names, folders = [], set()
            for entry in entries:
                if _PASSED_OVER.match(entry.name):
                    continue
                if deep and entry.is_dir():
                    folders.add(entry.name)
                elif SUFFIX.search(entry.name) and (entry.is_file() or entry.is_symlink()):
                    names.append(entry.name)
    except OSError as error:
        raise Error(f"cannot be listed: {error.strerror}.", folder) from error
    prefix = os.path.join(folder, "")
    for name in sorted([*names, *folders], key=_natural):
        if name in folders:
            yield from files_under(prefix + name, deep, (*parents, real))
        else:
            yield prefix + name


def _natural(name: str) -> str:
    # The name itself breaks the tie between T1 and T01.
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), name) + "\0" + name
