"""Reading a label sheet, and listing all that is wrong with it at once."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from surgsdk.errors import Error, listing
from surgsdk.formats import ReadOptions
from surgsdk.formats.finding import files_under
from surgsdk.output.notes import tell
from surgsdk.output.replacing import PathLike
from surgsdk.sheets.agreement import Agreement, agreement
from surgsdk.sheets.frames import Source, as_csv, place_of
from surgsdk.sheets.grid import Grid, grid_of, is_sheet, read_grid
from surgsdk.sheets.items import item_columns, items_of
from surgsdk.sheets.matching import Matcher
from surgsdk.sheets.rating_columns import quoted
from surgsdk.sheets.sheet_ratings import SheetRatings

_LABELS = ("participant", "session", "group", "task")
# What may differ between spellings of a label. "1-11" and "11-1", or "day -1" and "day 1", stay apart.
_INSIGNIFICANT = (
    r"[\x00-\x1f\xad\u200b\u200e\u200f\u2060\ufeff]",  # what cannot be seen
    r"(?<=[^\W\d])[-_.](?=[\w ])",  # a joint after a letter
    r"(?<!\d) | (?!\d)",  # a space, unless it parts two numbers
    r"(?<![\d.])0+(?=\d)",  # leading zeros
)


@dataclass(frozen=True)
class Row:
    """One recording. `rating` is the mean over its raters, from 0 (worst) to 1 (best)."""

    file: Path
    participant: str
    session: str | None = None
    group: str | None = None
    task: str | None = None
    rating: float | None = None
    items: Mapping[str, float] = field(default_factory=dict, compare=False)  # in the raters' own units
    target: Path | None = None  # the file of its planned line

    def reading(self, options: ReadOptions | None) -> ReadOptions:
        """The options to read its file with."""
        return (options or ReadOptions()).aimed_at(self.target)


@dataclass(frozen=True)
class Sheet:
    """`class_names` run from worst to best, and are None for numbers. `agreement` needs several raters."""

    rows: tuple[Row, ...]
    class_names: tuple[str, ...] | None = None
    agreement: Agreement | None = None
    notes: tuple[str, ...] = ()
    scale: tuple[float, float] | None = None  # the worst and the best possible rating, for numbers


def read_sheet(path: Source, scale: Sequence[float] | None = None, rated: bool = True) -> Sheet:
    """Reads a CSV or .xlsx label sheet, a JIGSAWS meta file, UXF's trial_results.csv or a DataFrame.

    `scale` is the worst and the best possible rating. With `rated=False`, ratings are never looked at.
    """
    sheet, problems = examine_sheet(path, scale, rated)
    _raise_any(place_of(path), problems)
    tell(str(place_of(path)), sheet.notes)
    return sheet


def listed_files(path: PathLike) -> list[Path]:
    """The recordings that a sheet names. One that is missing is kept as it was written."""
    return list(listed_targets(path))


def listed_targets(path: PathLike) -> dict[Path, Path | None]:
    """Likewise, with each one's target."""
    grid = _grid(path)
    names = [cells["file"] for _, cells in grid.rows if cells["file"]]
    _raise_any(path, _errors(grid.overfull))
    matcher = Matcher(Path(path), names)

    def find(name: str) -> Path:
        try:
            return matcher.find(name)
        except Error:
            return Path(path).parent / name

    rows = (cells for _, cells in grid.rows if cells["file"])
    return {find(cells["file"]): find(cells["target"]) if cells.get("target") else None for cells in rows}


def examine_sheet(
    path: Source, scale: Sequence[float] | None = None, rated: bool | None = True
) -> tuple[Sheet, list[Error]]:
    """The rows that can be used, and every problem.

    `rated=None` is for a check: it reads the ratings if there are any, and does without a scale.
    """
    grid = _grid(path)
    if "participant" not in grid.roles:
        grid.problems.append((0, grid.lacks("participant")))
    ratings = None if rated is False else SheetRatings(grid, scale, required=bool(rated))
    matcher = Matcher(place_of(path), [cells["file"] for _, cells in grid.rows])
    spellings: dict[tuple[str, str], str] = {}
    entries: dict[str, _Entry] = {}
    notes = list(ratings.notes) if ratings else []
    for number, cells in grid.rows:
        participant, session, group, task = (_label(role, cells.get(role, ""), spellings) for role in _LABELS)
        faults = [f"the {role} is blank." for role in ("file", "participant") if cells.get(role) == ""]
        mean, each = ratings.of(cells, faults) if ratings else (None, {})
        try:
            if cells["file"]:
                row = Row(matcher.find(cells["file"]), participant or "", session, group, task, mean)
                if cells.get("target"):
                    row = replace(row, target=matcher.find(cells["target"]))
                first = entries.setdefault(os.path.realpath(row.file), _Entry(number, row, each))
                first.cells.append(cells)
                if first.number != number and first.merge(row, each):
                    notes.append(f"row {number} repeats row {first.number}, and counts once.")
        except Error as error:
            faults.append(error.cause)
        grid.problems.extend((number, fault) for fault in faults)
    if not (grid.rows or grid.problems or grid.overfull):
        grid.problems.append((0, "it has no rows under its header."))
    items = item_columns(grid.others, [cells for _, cells in grid.rows], ratings.columns) if ratings else []
    if items:
        notes.append(f"the rating's items are {quoted(items)}.")
    rows = tuple(replace(entry.row, items=items_of(entry.cells, items)) for entry in entries.values())
    sheet = Sheet(
        rows,
        ratings.scale.class_names if ratings and ratings.scale else None,
        agreement(list(entry.by_rater.values()) for entry in entries.values()),
        (*notes, *_unlisted(rows)),
        (float(scale[0]), float(scale[1])) if scale and ratings else None,
    )
    return sheet, _errors(grid.problems + grid.overfull)


@dataclass
class _Entry:
    """What the sheet says of one recording, perhaps in a row for each rater."""

    number: int
    row: Row
    by_rater: dict[str, float]
    cells: list[dict[str, str]] = field(default_factory=list)

    def merge(self, row: Row, by_rater: dict[str, float]) -> bool:
        """Takes in a later row on the same file, and returns whether that only repeated this one."""
        same_labels = replace(row, file=self.row.file, rating=self.row.rating) == self.row
        if same_labels and by_rater and not by_rater.keys() & self.by_rater.keys():
            self.by_rater |= by_rater
            self.row = replace(self.row, rating=sum(self.by_rater.values()) / len(self.by_rater))
            return False
        if same_labels and by_rater.items() <= self.by_rater.items():
            return True
        raise Error(
            f"names the same file as row {self.number}, but says something else. "
            "Keep one, or add a rater column if they are different people's ratings."
        )


def _grid(path: Source) -> Grid:
    try:
        return read_grid(os.fspath(path)) if isinstance(path, str | os.PathLike) else grid_of(as_csv(path))
    except Error as error:
        raise error.about(place_of(path)) from None


def _label(role: str, cell: str, spellings: dict[tuple[str, str], str]) -> str | None:
    """One spelling for "P1", "p 01" and "P-1": as several people, they would leak between folds."""
    cell = re.sub(r"^(\d+)\.0$", r"\1", " ".join(unicodedata.normalize("NFKC", cell).split()))
    key = cell.casefold().removesuffix(".")
    for insignificant in _INSIGNIFICANT:
        key = re.sub(insignificant, "", key)
    return spellings.setdefault((role, key), cell) or None


def _unlisted(rows: Sequence[Row]) -> list[str]:
    listed = {file for row in rows for file in (row.file, row.target)}
    suffixes = {row.file.suffix for row in rows}
    folders = dict.fromkeys(row.file.parent for row in rows)
    beside = (Path(file) for folder in folders for file in files_under(str(folder), deep=False))
    names = [f.name for f in beside if f not in listed and f.suffix in suffixes and not is_sheet(str(f))]
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return [f"no row names {', '.join(names[:5])}{more}, which will not be used."] if names else []


def _errors(problems: list[tuple[int, str]]) -> list[Error]:
    """In the order of their rows, where 0 stands for the whole sheet."""
    ordered = sorted(problems, key=lambda problem: problem[0])
    return [Error(text, place=f"row {number}" if number else "") for number, text in ordered]


def _raise_any(path: PathLike, problems: list[Error]) -> None:
    if len(problems) == 1:
        raise problems[0].about(path)
    if problems:
        raise listing(f"{path} has {len(problems)} problems:", problems)
