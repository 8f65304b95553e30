"""What every format is first read into: named columns of numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from surgsdk.arrays import Float64, Int64
from surgsdk.errors import Error
from surgsdk.formats.cells import Words, to_numbers
from surgsdk.formats.layouts import Layout
from surgsdk.formats.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

CUT_OFF = "is cut off, as by a crash. The complete rows before it are used."


@dataclass
class Table:
    """Rows of cells, and what the file says about them.

    Attributes:
        names: of the columns, as the layout gives them. `headers` are the file's own, where they differ.
        values: (rows, columns), NaN where a cell is empty or holds text.
        words: that text, by column.
        place: where a row is in the file, such as "line 12".
        stated: reading options that the file gives itself, such as {"axes": "openxr"}.
        notes: what the user should know of a file that can be used.
        problems: why it cannot. Reading goes on after one where it can, so that `check` lists them all.
        target_line: the line in which a native CSV carries its target.
    """

    layout: Layout
    names: tuple[str, ...]
    values: Float64
    words: dict[int, Words]
    place: Callable[[int], str]
    stated: dict[str, str] = field(default_factory=dict)
    headers: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    problems: list[Error] = field(default_factory=list)
    target_line: str = ""

    def complain(self, rows: Sequence[int], text: str, option: str | None = None) -> None:
        """Records a problem that `text` describes for the first of these rows."""
        self.problems.append(at_places(map(self.place, rows[:4]), len(rows), text, option))

    def take(self, rows: Int64) -> Table:
        """These rows. The notes and problems stay shared."""
        words = {column: kept for column, found in self.words.items() if (kept := found.take(rows)).texts}
        return replace(
            self, values=self.values[rows], words=words, place=lambda row: self.place(int(rows[row]))
        )

    def header(self, column: int) -> str:
        """As --column takes it."""
        return self.names[column] or str(column + 1)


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


def from_columns(
    layout: Layout, columns: Mapping[str, Sequence[object] | Float64], place: Callable[[int], str]
) -> Table:
    rows = len(next(iter(columns.values())))
    check_size(rows, len(columns))
    table = Table(layout, tuple(columns), np.empty((rows, len(columns))), {}, place)
    for i, cells in enumerate(columns.values()):
        table.values[:, i], words = (cells, None) if isinstance(cells, np.ndarray) else to_numbers(cells)
        if words:
            table.words[i] = words
    return table
