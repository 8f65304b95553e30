"""What every format is first read into: named columns of numbers."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats.layouts import Layout
from surgsdk.formats.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

CUT_OFF = "is cut off, as by a crash. The complete rows before it are used."

# How loggers and spreadsheets write "no value", and truth values.
_SPELLED = dict.fromkeys(
    ("", "-", "na", "n/a", "#n/a", "null", "none", "nan(ind)", "-nan(ind)", "-1.#ind", "1.#qnan", "∞", "-∞"),
    math.nan,
) | {"true": 1.0, "false": 0.0}

Words = dict[int, dict[int, str]]


@dataclass
class Table:
    """Rows of cells, and what the file says about them.

    Attributes:
        values: (rows, columns), NaN where a cell is empty or holds text.
        words: that text, {column: {row: text}}.
        place: where a row is in the file, such as "line 12".
        stated: reading options that the file gives itself, such as {"axes": "openxr"}.
        notes: what the user should know of a file that can be used.
        problems: why it cannot. Reading goes on after one where it can, so that `check` lists them all.
    """

    layout: Layout
    names: tuple[str, ...]
    values: Float64
    words: Words
    place: Callable[[int], str]
    stated: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[Error] = field(default_factory=list)

    def complain(self, rows: Sequence[int], text: str, option: str | None = None) -> None:
        """Records a problem that `text` describes for the first of these rows."""
        self.problems.append(at_places(map(self.place, rows[:4]), len(rows), text, option))

    def keep(self, rows: Sequence[int]) -> None:
        place, renumbered = self.place, {old: new for new, old in enumerate(rows)}
        self.values = self.values[list(rows)]
        self.words = {
            column: kept
            for column, words in self.words.items()
            if (kept := {renumbered[row]: word for row, word in words.items() if row in renumbered})
        }
        self.place = lambda row: place(rows[row])


def at_places(places: Iterable[str], count: int, text: str, option: str | None = None) -> Error:
    first, *others = places
    more = f" and {count - len(others) - 1} more" if count > len(others) + 1 else ""
    return Error(
        f"{text} Likewise {', '.join(others)}{more}." if others else text, place=first, option=option
    )


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Error(f"has {columns:,} columns, past the limit of {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise Error(
            f"has {rows:,} rows of {columns} columns, past the limit of {MAX_ROWS:,} rows "
            f"or {MAX_CELLS:,} cells. Split it into single actions."
        )


def to_numbers(cells: Sequence[object], words: dict[int, str]) -> Float64:
    """One column's cells as numbers. Those that are text go into `words`."""
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))  # type: ignore[arg-type]
    except ValueError, TypeError, OverflowError:
        texts = [str(cell).strip() for cell in cells]
    numbers = {text: _number(text) for text in set(texts)}  # text mostly repeats
    words.update({row: text for row, text in enumerate(texts) if numbers[text] is None})
    return np.array([numbers[text] for text in texts], np.float64)


def _number(text: str) -> float | None:
    try:
        return _SPELLED[text.lower()] if text.lower() in _SPELLED else float(text.replace("\u2212", "-"))
    except ValueError:
        return None


def from_columns(layout: Layout, columns: dict[str, Sequence[object]], place: Callable[[int], str]) -> Table:
    check_size(len(next(iter(columns.values()))), len(columns))
    words: Words = {column: {} for column in range(len(columns))}
    values = np.column_stack([to_numbers(cells, words[i]) for i, cells in enumerate(columns.values())])
    return Table(layout, tuple(columns), values, {i: found for i, found in words.items() if found}, place)
