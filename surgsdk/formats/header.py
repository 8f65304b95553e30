"""Finding a table's separator and header, below whatever titles and comments come first."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.formats import vectors
from surgsdk.formats.layouts import UNREAL_TEXT, Head, Layout, layout_of
from surgsdk.formats.limits import MAX_COLUMNS, MAX_LINE
from surgsdk.formats.names import snake, unit_named
from surgsdk.formats.pose_names import names_a_position
from surgsdk.formats.table import check_size

_WITHIN, _ENOUGH = 200, 10  # lines
_SEPARATORS = "\t;|, "
_NUMBER = re.compile(r"[-+\u2212(]*(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?\)?|nan", re.IGNORECASE)
_HAS_DIGIT = re.compile(r"\d").search
_STATEMENT = re.compile(
    r"^[^\w\n]*(axes|units)\s*[:=]\s*([\w-]+)[^\w\n]*$|Length Units\W+(\w+)", re.IGNORECASE | re.MULTILINE
)


class Header(NamedTuple):
    """`names` are as the layout gives them. `own` are the file's.

    The rows begin after `lines` lines, or `length` characters. They may have one of the `short_widths` or, if
    the table `is_open`, more cells than it has names.
    """

    layout: Layout
    names: tuple[str, ...]
    separator: str
    stated: tuple[tuple[str, str], ...]
    has_vectors: bool
    lines: int
    length: int
    own: tuple[str, ...] = ()
    short_widths: frozenset[int] = frozenset()
    is_open: bool = False


def lines_of(text: str) -> Iterator[str]:
    """One at a time, each with its line end."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        if end - start > MAX_LINE:
            raise Error(
                f"has a line that is past the limit of {MAX_COLUMNS:,} columns or {MAX_LINE:,} letters."
            )
        yield text[start:end]
        start = end


def split(line: str, separator: str) -> list[str]:
    if '"' not in line:  # the same cells, several times sooner than a reader is made
        return line.split() if separator == " " else line.rstrip("\n").split(separator)
    if separator == " ":
        line = line.replace("\t", " ").strip()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def find_header(text: str) -> Header:
    if not text[0].isalpha() and _are_bare(lines := list(islice(lines_of(text), _ENOUGH))):
        return _by_shape(lines)
    lines = list(islice(_early_lines(text), _WITHIN))
    if _named_separator(lines[-1]):
        above, separator = "".join(lines), _named_separator(lines[-1]) or ""
        first_row = text[len(above) : len(above) + 4096].lstrip().partition("\n")[0]
        if not lines[-1].startswith("#") or not first_row or _fits(lines[-1], first_row, separator):
            if _is_units_row(first_row, separator):
                return _with_units(_describe(above, separator, 0, ""), first_row, text)
            return _describe(above, separator, 0, first_row if vectors.may_have_vectors(first_row) else "")
    return _by_shape(list(islice(lines_of(text), _WITHIN)))


def _are_bare(lines: list[str]) -> bool:
    """Whether these are only numbers, and as many in each: too many such lines to be a title."""
    if len(lines) < _ENOUGH or any(line.strip("0123456789+-.,;eE \t\n") for line in lines):
        return False
    return len({len(line.replace(",", " ").replace(";", " ").split()) for line in lines}) == 1


def _early_lines(text: str) -> Iterator[str]:
    """Up to the first that names a position."""
    for line in lines_of(text):
        yield line
        if _named_separator(line):
            return


@lru_cache(256)
def _named_separator(line: str) -> str | None:
    """The separator at which this line splits into the names of a pose, if it does."""
    if not re.search("x|pos|loc", line, re.IGNORECASE):
        return None
    for separator in _SEPARATORS:
        names = _names(line, separator)
        check_size(0, len(names))
        if len(names) > 1 and names_a_position(names):
            return separator
    return None


def _names(line: str, separator: str) -> list[str]:
    names = [name.strip() for name in split(line.lstrip("# "), separator)]
    while names and not names[-1]:
        names.pop()
    return names


def _is_units_row(line: str, separator: str) -> bool:
    return not _HAS_DIGIT(line) and any(unit_named(snake(cell)) for cell in split(line, separator))


def _with_units(header: Header, line: str, text: str) -> Header:
    """Takes a row such as s,mm,mm,mm into the names above it."""
    units = [unit_named(snake(cell)) for cell in split(line, header.separator)] + [None] * len(header.names)
    end = min(text.index(line, header.length) + len(line) + 1, len(text))
    return header._replace(
        names=tuple(
            f"{n} ({unit})" if n and unit else n for n, unit in zip(header.names, units, strict=False)
        ),
        lines=text.count("\n", 0, end),
        length=end,
    )


def _fits(header: str, row: str, separator: str) -> bool:
    """Whether a comment is really the header, and not prose that mentions the columns."""
    return not row.startswith("#") and len(_names(header, separator)) == len(_names(row, separator))


def _by_shape(lines: list[str]) -> Header:
    """Where no names are known, the table is the longest run of equally wide rows of numbers."""
    for separator in _SEPARATORS:
        if not any(separator in vectors.marked(line) for line in lines):
            continue
        rows = [_names(vectors.open_vectors(line, separator), separator) for line in lines]
        widths = [
            len(row) if 2 * sum(bool(_NUMBER.fullmatch(c)) for c in row) > sum(map(bool, row)) > 2 else 0
            for row in rows
        ]
        if counted := Counter(
            width for width, line in zip(widths, lines, strict=True) if width and line[0] != "#"
        ):
            width = counted.most_common(1)[0][0]
            check_size(0, width)
            first = widths.index(width)
            while first and (widths[first - 1] or not rows[first - 1]):
                first -= 1
            has_header = first > 0 and (len(rows[first - 1]) >= width or not lines[first - 1].startswith("#"))
            has_header = (
                has_header
                and len(rows[first - 1]) > 1
                and (separator != " " or len(rows[first - 1]) == width)
            )
            row = lines[widths.index(width)]
            return _describe(
                "".join(lines[:first]),
                separator,
                0 if has_header else width,
                row if vectors.may_have_vectors(row) else "",
            )
    raise Error(
        "is not a recording in any known format: it has no header such as time,pos_x,pos_y,pos_z, "
        "and no rows of numbers."
    )


@lru_cache(64)
def _describe(above: str, separator: str, bare_width: int, row_with_vectors: str) -> Header:
    """`above` precedes the rows. It ends with the header, unless `bare_width` says that there is none."""
    lines = list(lines_of(above))
    names = [""] * bare_width or _names(lines[-1], separator)
    has_vectors = vectors.has_vectors(row_with_vectors)
    if has_vectors and not bare_width:
        cells = _names(vectors.marked(row_with_vectors), separator)
        if len(cells) > len(names) and separator == "," and "." not in row_with_vectors:
            raise Error(vectors.COMMAS_FOR_BOTH, place=f"line {len(lines) + 1}")
        names = vectors.name_components(names, cells)
    titles = (
        tuple(cell.strip() for cell in split(line, separator)) for line in lines[: None if bare_width else -1]
    )
    head = Head(
        tuple(row for row in titles if any(row) and not row[0].startswith("sep=")), tuple(names), separator
    )
    layout = UNREAL_TEXT if vectors.is_unreal(row_with_vectors) else layout_of(head)
    stated = tuple(
        (key.lower() or "units", unit_named(value or length) or snake(value or length))
        for key, value, length in _STATEMENT.findall(above)
    )
    renamed = tuple(layout.rename(head))
    return Header(layout, renamed, separator, stated, has_vectors, len(lines), len(above), head.names)
