"""The files in a folder, or behind a glob pattern, that may be recordings."""

import io
import os
import re
from collections.abc import Callable, Iterator

from surgsdk.errors import Error

SUFFIX = re.compile(
    r"(\.(csv|tsv|txt|tum|trc|json|jsonl|ndjson|mha|mhd|nrrd|xml|xlsx|c3d|parquet|bag|db3|mcap)(\.gz)?|\.gz)$",
    re.IGNORECASE,
)
_PASSED_OVER = re.compile(r"\.|~\$|(__macosx|readme|licen[cs]e)(\.\w+)?$", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")

# Paths here are strings: a Path for each of 10,000 files would cost as much as reading them.
# ruff: noqa: PTH110, PTH112, PTH113, PTH118, PTH207


type Skip = Callable[[str], object]


def expand(path: str, skip: Skip = bool) -> list[str] | None:
    """The files under a folder or matching a pattern, or None where the path is neither."""
    if os.path.isdir(path):
        return list(files_under(path, skip=skip))
    if not re.search(r"[*?[]", path) or os.path.exists(path):
        return None
    import glob

    matches = sorted(glob.glob(path, recursive=True), key=_natural)
    found = (files_under(match, skip=skip) if os.path.isdir(match) else [match] for match in matches)
    return list(dict.fromkeys(file for files in found for file in files))


def files_under(
    folder: str, deep: bool = True, parents: tuple[str, ...] = (), skip: Skip = bool
) -> Iterator[str]:
    """Files with a recording's suffix, in the order of their names, where T2 comes before T10.

    `skip` is told of each file of another kind.
    """
    if is_bag_folder(folder):
        yield folder
        return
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
                elif entry.is_file() or entry.is_symlink():
                    if SUFFIX.search(entry.name) and not _is_other_xml(entry.path):
                        names.append(entry.name)
                    else:
                        skip(entry.path)
    except OSError as error:
        raise Error(f"cannot be listed: {error.strerror}.", folder) from error
    prefix = os.path.join(folder, "")
    for name in sorted([*names, *folders], key=_natural):
        if name in folders:
            yield from files_under(prefix + name, deep, (*parents, real), skip)
        else:
            yield prefix + name


def is_bag_folder(path: str) -> bool:
    """Whether this is one recording, in however many files ROS 2 has split it."""
    return b"rosbag2_bagfile_information" in _start(os.path.join(path, "metadata.yaml"))


def _is_other_xml(path: str) -> bool:
    """Most XML beside recordings is a tracker's settings."""
    return path[-4:].lower() == ".xml" and b"<TransformRecorderLog" not in _start(path)


def _start(path: str) -> bytes:
    if not os.path.isfile(path):  # a pipe would wait for a writer
        return b""
    try:
        with io.FileIO(path) as file:
            return file.read(4096)
    except OSError:  # whoever reads it says why
        return b""


def _natural(name: str) -> str:
    # The name itself breaks the tie between T1 and T01.
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), name) + "\0" + name
