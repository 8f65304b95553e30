"""The kinds of file that the commands write, and the one rule for replacing a file."""

import io
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.output.replacing import PathLike, check_writable


class Kind(NamedTuple):
    """`start` is a pattern for a file's first bytes. With `suffixes`, any other would promise another format."""

    name: str
    start: bytes
    suffixes: tuple[str, ...] = ()

    def describes(self, path: PathLike) -> bool:
        with suppress(OSError), io.FileIO(path) as file:
            return bool(re.match(self.start, file.read(4096).removeprefix(BOM_UTF8), re.DOTALL))
        return False


# Headers are matched whole: a table to which someone has added a column is theirs.
SCORES = Kind(
    "a table of scores",
    rb"file,score,low,high,status,reason,code,calibrated,entropy,uncertainty,notes"
    rb'(,rating(,item: [^,\n]*|,"item: (?:[^"\n]|"")*")*)?\r?\n'
    rb"|file +score +low +high +(rating +)?(item: [^\n]* )?status\r?\n"
    rb'|\[\s*\{"file": "[^\n]*", "score": [^,]*, "low": ',
    (".csv", ".json", ".txt"),
)
ROUNDS = Kind("a log of rounds", rb"round,file,pseudo_label,uncertainty,kept\r?\n", (".csv", ".txt", ".log"))
RECORDING = Kind("a native CSV", rb"(# axes: openxr\n)?time,[^,\n]*pos_x,")
PROFILE = Kind(
    "a profile", rb"\s*((tools|relative_to|\w*units|rate|axes|quaternion_order|angles) = |\[columns\])"
)
MODEL = Kind("a model", rb"SURGMODL")
NETWORK = Kind("an ONNX or TFLite network", rb"\x08|....TFL3")
PAGE = Kind("one of surgsdk's pages", rb"<!DOCTYPE html>.*content=\"default-src 'none'; style-src")


def check_output(path: PathLike, kind: Kind, inputs: Iterable[PathLike] = ()) -> None:
    """A command replaces only a file of the kind that it writes there, and never one that it reads."""
    check_writable(path, inputs)
    target = Path(path)
    if kind.suffixes and target.suffix.lower() not in ("", *kind.suffixes):
        raise Error(
            f"{kind.name} cannot be written as {target.suffix}. Use {' or '.join(kind.suffixes)}.", path
        )
    if target.exists() and target.stat().st_size and not kind.describes(path):
        raise Error(f"is not {kind.name}, and would be overwritten. Give another name, or delete it.", path)


def check_study_tables(page: PathLike, inputs: Iterable[PathLike]) -> None:
    """The same rule, for the folder of tables beside a study's page."""
    folder = Path(page).with_name(f"{Path(page).stem}_tables")
    inputs = list(inputs)
    for table in folder.glob("*.csv"):
        check_writable(table, inputs)
        if not _holds_study_tables(folder):
            raise Error("holds other files than a study's tables. Give --output another name.", folder)


def is_result(path: str) -> bool:
    """Whether this is what a command found out about recordings, which may well lie among them."""
    if not os.path.isfile(path):  # noqa: PTH113 - a pipe can be read only once
        return False
    return SCORES.describes(path) or ROUNDS.describes(path) or _holds_study_tables(Path(path).parent)


def _holds_study_tables(folder: Path) -> bool:
    return folder.name.endswith("_tables") and (folder / "headline.csv").exists()
