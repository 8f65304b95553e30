"""Writing rows of results as CSV, JSON or aligned text. In each, users' text stays text."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, cast

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers stay numbers."""
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def write_csv(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Writes each row as it arrives. None is an empty cell."""
    plain = csv.writer(file, lineterminator="\n")
    # Spreadsheets in other locales also split at these, and would find a formula behind one.
    quoted = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)

    def write(row: Iterable[object]) -> None:
        cells = [as_text(_encodable(cell)) if isinstance(cell, str) else cell for cell in row]
        text = "".join([cell for cell in cells if isinstance(cell, str)])
        (quoted if ";" in text or "\t" in text or "\r" in text else plain).writerow(cells)

    write(header)
    for row in rows:
        write(row)


def write_json(file: IO[str], records: Iterable[Mapping[str, object]]) -> None:
    """Writes a list with one object a line, each as it arrives. NaN, which JSON lacks, becomes null."""
    file.write("[")
    for index, record in enumerate(records):
        finite = {k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in record.items()}
        file.write((",\n" if index else "\n") + json.dumps(finite))
    file.write("\n]\n")


def write_aligned(
    file: IO[str], header: Sequence[str], rows: Iterable[Sequence[str]], widths: Sequence[int] | None = None
) -> None:
    """Writes columns for people to read. Given `widths`, it writes each row as it arrives."""
    if widths is None:
        rows = list(rows)
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]

    def write(row: Sequence[str]) -> None:
        cells = (printable(cell).ljust(width) for cell, width in zip(row, widths, strict=True))
        file.write("  ".join(cells).rstrip() + "\n")

    write(header)
    for row in rows:
        write(row)


def _encodable(cell: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return cell.encode(errors="backslashreplace").decode()


class _Terminal:
    """Looks standard output up each time: a progress bar wraps it, to stay below the text."""

    def write(self, text: str) -> int:
        return sys.stdout.write(text)


def standard_output() -> IO[str]:
    """Where results go. Ask before a progress bar starts, which would send them to standard error."""
    return cast(IO[str], _Terminal()) if sys.stdout.isatty() else sys.stdout
