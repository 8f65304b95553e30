"""Reading each row's rating: from which columns, and on what scale."""

from collections.abc import Sequence

from surgsdk.errors import Error
from surgsdk.sheets.grid import Grid
from surgsdk.sheets.rating_columns import panels, quoted, rating_columns
from surgsdk.sheets.ratings import Classes, Numbers, Unscaled, are_words, is_blank, numbers_in


class SheetRatings:
    """Adds what is wrong with the columns as a whole to the grid's problems.

    Unless the ratings are `required`, a sheet may lack them, and numbers may lack a scale.

    Attributes:
        columns: those whose mean is the rating.
        raters: those that each hold one rater's ratings.
    """

    def __init__(self, grid: Grid, scale: Sequence[float] | None, required: bool) -> None:
        self._grid = grid
        self.columns: list[str] = []
        self.raters: list[str] = []
        self.notes: list[str] = []
        self.scale: Numbers | Unscaled | Classes | None = None
        declared = Numbers(*scale) if scale else None
        try:
            cells = {column: self._filled([column]) for column in grid.candidates}
            self.columns = rating_columns(grid.candidates, cells, bool(declared))
            if not self.columns and not required:
                return
            if not self.columns:
                raise Error(grid.lacks("score"))
            self.scale = self._scale(declared, required)
            if not _is_plain(self.columns[0]):
                source = "the mean of the columns" if len(self.columns) > 1 else "the column"
                self.notes.append(f"the rating is {source} {quoted(self.columns)}.")
            self.raters = next(filter(self._are_raters, panels(grid.candidates)), [])
            if declared:
                declared.check_fit(self._filled(self.columns))
        except Error as error:
            grid.problems.append((0, error.cause))

    def of(self, cells: dict[str, str], faults: list[str]) -> tuple[float | None, dict[str, float]]:
        """A row's rating, and that of each of its raters."""
        if self.columns and all(is_blank(cells[column]) for column in self.columns):
            faults.append("the rating is blank. Fill it in, or delete the row.")
        own = self._rate(cells, self.columns, faults)
        if not own:
            return None, {}
        mean = sum(own.values()) / len(own)
        return mean, self._rate(cells, self.raters, []) or {cells.get("rater", "").casefold(): mean}

    def _filled(self, columns: Sequence[str]) -> list[str]:
        return [row[column] for _, row in self._grid.rows for column in columns if not is_blank(row[column])]

    def _scale(self, declared: Numbers | None, needs_scale: bool) -> Numbers | Unscaled | Classes:
        cells = self._filled(self.columns)
        if declared and are_words(cells):
            raise Error(
                f"--scale is for numbers, but the ratings in {quoted(self.columns)} are words, such as "
                f"{cells[0][:60]!r}. Leave it out, or name a column of numbers score."
            )
        if are_words(cells) or not cells:
            return Classes(cells)
        numbers = numbers_in(cells)
        if needs_scale and not declared:
            raise Error(
                f"the ratings in {quoted(self.columns)} are numbers, from {min(numbers):g} to {max(numbers):g} "
                "here. Give the worst and the best possible one with --scale LOW HIGH."
            )
        return declared or Unscaled(numbers)

    def _are_raters(self, panel: list[str]) -> bool:
        """Beside a score, raters' columns are on its scale and mostly enclose it, unlike the items of a total."""
        if panel == self.columns:
            return True
        faults: list[str] = []
        enclosing = []
        for _, row in self._grid.rows:
            each, own = self._rate(row, panel, faults).values(), self._rate(row, self.columns, []).values()
            enclosing += [min(each) <= rating <= max(each) for rating in own if each]
        if faults or 2 * sum(enclosing) <= len(enclosing):
            self.notes.append(f"not used, since they do not fit the rating as raters would: {quoted(panel)}.")
            return False
        return True

    def _rate(self, cells: dict[str, str], columns: Sequence[str], faults: list[str]) -> dict[str, float]:
        rated = {}
        for column in columns:
            try:
                if self.scale and not is_blank(cells[column]):
                    rated[column] = self.scale.rate(cells[column])
            except Error as error:
                faults.append(error.cause if _is_plain(column) else f"in {column!r}, {error.cause}")
        return rated


def _is_plain(column: str) -> bool:
    return column.casefold() == "score"
