"""Finding a label sheet's header, and what its columns mean."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from surgsdk.errors import Error
from surgsdk.formats.finding import SUFFIX
from surgsdk.formats.header import split
from surgsdk.formats.names import snake
from surgsdk.formats.pose_names import names_a_position
from surgsdk.formats.source import decode, read_text
from surgsdk.output.rows import from_text
from surgsdk.sheets.items import is_named_item
from surgsdk.sheets.rating_columns import RATER, Candidate, Kind, candidate

MAX_SHEET_BYTES = 32 << 20
_HEADER_WITHIN = 30  # lines
_MOST_OTHERS = 200  # columns

# For each role, its names from the most to the least certain.
_NAMES = {
    "file": (
        "file",
        "(recording_|trial_|data_|csv_)?(file|path)_?(name|path)?|recording(_name|_id)?|csv",
        r"\w+_movement_location_0",  # Unity Experiment Framework
        r"\w+_location_0",
        "trial(_name|_id)?|video|name",
    ),
    "participant": (
        "participant",
        "(participant|subject|surgeon|trainee|student|resident|person|user|operator)_?(id|name|code|no|number)?",
        "p?pid|subj",
    ),
    "session": ("session", "session_?(id|num|number|no)", "visit|day", "repetition|rep|attempt"),
    "group": ("group", "cohort|arm|condition|group_(id|name)"),
    "task": ("task", "exercise|procedure|drill|task_(id|name)"),
    "target": ("target(_?(file|path))?",),
    "rater": (f"({RATER})(_id|_name)?",),
}
_FILE_WORDS = ("file", "path", "recording", "csv", "location", "trial", "video", "name")
_JIGSAWS_ITEMS = (
    "Respect for tissue",
    "Suture and needle handling",
    "Time and motion",
    "Flow of operation",
    "Overall performance",
    "Quality of final product",
)
_JIGSAWS_NAME = re.compile(r"(\w{1,40})_([A-Z])(\d{3})")
_JIGSAWS_ROW = re.compile(rf'^[ "]*{_JIGSAWS_NAME.pattern}[\t ",;]+[NIE][\t ",;]+\d', re.MULTILINE)


class Grid(NamedTuple):
    """A sheet's rows by number, each {role: cell}. The columns that may hold ratings go by their headings."""

    header: list[str]
    roles: set[str]
    candidates: dict[str, Candidate]
    rows: list[tuple[int, dict[str, str]]]
    problems: list[tuple[int, str]]
    overfull: list[tuple[int, str]]  # the problems of rows whose cells cannot be told apart
    others: dict[str, str]  # the columns that may hold the rating's items, as {heading: name in snake case}

    def lacks(self, role: str) -> str:
        present = ", ".join(filter(None, self.header))
        return f"no column is named {role}. Rename or add one; the columns are {present}."


def is_sheet(path: str) -> bool:
    """Whether the file lists recordings, going by its first lines."""
    try:
        if not os.path.isfile(path):  # noqa: PTH113 (a pipe can be read only once)
            return False
        with io.FileIO(path) as file:
            start = file.read(4096)
        packed = start.startswith((b"PK", b"\x1f\x8b")) and os.stat(path).st_size < 1 << 20  # noqa: PTH116
        if start.startswith(b"\x1f\x8b"):
            import zlib

            start, packed = zlib.decompressobj(wbits=31).decompress(start, 4096), False
        text = read_text(path, MAX_SHEET_BYTES, _header) if packed else decode(start)
        if not (found := _header(text)):
            return bool(_JIGSAWS_ROW.search(text, 0, 4096))
        # A log may name its trial and its subject too, but the same ones in every row.
        separator, number, header = found
        column = _matches("file", _plain(header))[0]
        rows = [split(line, separator) for line in text.split("\n")[number:-1]]
        files = [cells[column] for cells in rows if len(cells) > column]
        return len(files) < 10 or len(set(files)) > 1
    except Exception:  # whoever reads the file reports why it cannot be read
        return False


def read_grid(path: str) -> Grid:
    return grid_of(read_text(path, MAX_SHEET_BYTES, _header))


def grid_of(text: str) -> Grid:
    if not (found := _header(text)):
        if _JIGSAWS_ROW.search(text, 0, 4096):
            return _jigsaws(text)
        raise Error(
            "is not a label sheet: no header names a file column. It needs file, participant and score."
        )
    separator, header_line, header = found
    names = _plain(header)
    grid = Grid(header, set(), {}, [], [], [], {})
    columns = {}
    for role in _NAMES:
        if matches := _matches(role, names):
            columns[role] = matches[0]
        if len(matches) > 1:
            rivals = " and ".join(repr(header[i]) for i in matches)
            grid.problems.append((header_line, f"{rivals} could each be the {role}. Name just one {role}."))
    grid.roles.update(columns)
    uses, taken = Counter([*header, *_NAMES]), set(columns.values())
    kinds = list(map(candidate, names))
    # Beside a total, OSATS' "overall performance" is an item and no rival.
    has_total = any(
        k and k.kind <= Kind.RATING and not is_named_item(n) for k, n in zip(kinds, names, strict=True)
    )
    for i, (name, found_rating) in enumerate(zip(names, kinds, strict=True)):
        heading = header[i] if uses[header[i]] == 1 else f"{header[i]} (column {i + 1})"
        if found_rating and not (has_total and is_named_item(name)):
            columns[heading], grid.candidates[heading] = i, found_rating
        is_a_rater = found_rating and found_rating.kind == Kind.ONE_RATER
        if name and i not in taken and not is_a_rater and len(grid.others) < _MOST_OTHERS:
            columns[heading], grid.others[heading] = i, name
    width = max(i for i, cell in enumerate(header) if cell) + 1
    for number, cells in islice(_rows(text, separator), header_line, None):
        if not any(cells) or cells == header or (cells[0].startswith("#") and not any(cells[1:])):
            continue
        if any(cells[max(width, len(header) - 1) :]):
            cause = "Put quotes around a cell that holds the separator, such as a decimal comma."
            grid.overfull.append((number, f"has more cells than the header. {cause}"))
        else:
            cells += [""] * (width - len(cells))
            grid.rows.append((number, {role: from_text(cells[i]) for role, i in columns.items()}))
    # Sheets also use that word for what was cut, or for a class.
    if "target" in columns and not any(SUFFIX.search(cells["target"]) for _, cells in grid.rows):
        for _, row in grid.rows:
            del row["target"]
    return grid


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Numbered as a spreadsheet shows them."""
    number, has_odd_quote = 0, text.count('"') % 2
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
            number += 1
            if has_odd_quote and any("\n" in cell and separator in cell for cell in cells):
                raise csv.Error("a quotation mark is never closed")
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise Error(f"cannot be read as CSV near row {number}: {error}.") from error


def _plain(header: list[str]) -> list[str]:
    """Without remarks such as the scale in `Score (1-5)`."""
    return [snake(re.sub(r"[(\[].*", "", cell)) for cell in header]


def _matches(role: str, names: list[str]) -> list[int]:
    for pattern in _NAMES[role]:
        if found := [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]:
            return found
    return []


def _header(text: str) -> tuple[str, int, list[str]] | None:
    """The separator, row number and cells of the early row that names a file column and most others."""
    best, most = None, 0
    start = "\n".join(text[:65536].split("\n")[:_HEADER_WITHIN])
    if not any(word in start.lower() for word in _FILE_WORDS):
        return None  # which spares a folder of recordings the work below
    start += '"' * (start.count('"') % 2)
    for separator in ",;\t|":
        for number, cells in _rows(start, separator):
            names = _plain(cells)
            known = sum(bool(_matches(role, names)) for role in _NAMES)
            known += any(found.kind < Kind.DOUBTFUL for found in map(candidate, names) if found)
            if names_a_position(names) and not any(name.endswith("_location_0") for name in names):
                return best
            if known > most and _matches("file", names) and (known > 1 or (number, names[0]) == (1, "file")):
                best, most = (separator, number, cells), known
    return best


def _jigsaws(text: str) -> Grid:
    """A meta file, whose rows hold a name, the self-declared class, the total rating and its six items."""
    ratings = {"self-declared class": Candidate(Kind.GRADE, ""), "total": Candidate(Kind.GRADE, "")}
    roles = ["file", "participant", "session", "task", "group", *ratings]
    grid = Grid(roles, set(roles), ratings, [], [], [], {})
    lines = {
        n: cells for n, line in enumerate(text.split("\n"), 1) if (cells := re.findall(r'[^\s",;]+', line))
    }
    names = {n: name for n, cells in lines.items() if (name := _JIGSAWS_NAME.fullmatch(cells[0]))}
    # Tabs come singly or in pairs, so only the count shows that a number is missing.
    width, first = max([3, *(len(lines[number]) for number in names)]), min(names, default=0)
    if width == 3 + len(_JIGSAWS_ITEMS):
        grid.others.update(zip(_JIGSAWS_ITEMS, _plain(list(_JIGSAWS_ITEMS)), strict=True))
    for number, cells in lines.items():
        if number in names and len(cells) == width:
            task, surgeon, repetition = names[number].groups()
            file = f"kinematics/AllGestures/{cells[0]}.txt"
            row = (file, surgeon, str(int(repetition)), task, cells[1], cells[1], cells[2])
            grid.rows.append((number, dict(zip([*roles, *grid.others], [*row, *cells[3:]], strict=False))))
        elif number >= first:
            text = f"should hold a name such as Suturing_B001, then N, I or E, then {width - 2} numbers."
            grid.problems.append((number, text))
    return grid
