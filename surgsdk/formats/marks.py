"""The column of a session's log that tells its attempts apart."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.formats.names import snake
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.reader import examine_table
from surgsdk.formats.table import Table
from surgsdk.trajectory import Trajectory

_COUNTER = r"(attempt|trial|repetition)(_?(id|no|num|number|index|name))?"
_BOUNCE = 0.1  # seconds for which a trigger may slip


class Marks(NamedTuple):
    """A number for each frame, which is NaN between attempts."""

    name: str
    values: Float64

    def runs(self) -> list[tuple[int, int]]:
        """The first frame of each attempt, and the one after its last."""
        edges = np.flatnonzero(np.diff(np.nan_to_num(self.values, nan=np.inf).view(np.int64))) + 1
        runs = pairwise([0, *edges.tolist(), len(self.values)])
        return [(first, end) for first, end in runs if not np.isnan(self.values[first])]


def read_marks(
    session: Any, options: ReadOptions | None, name: str | None, is_wanted: bool = True
) -> tuple[Trajectory, Marks | None]:
    """The log and its column of this name or, without one, the first that counts attempts."""
    if isinstance(session, Trajectory):
        log, names, column = session, list(session.extras), list(session.extras.values()).__getitem__
    else:
        reading, table = examine_table(session, options)
        log, names = reading.sound().logged, list(table.names)

        def column(index: Any) -> Any:
            return _numbers(table, index)

    pattern = re.escape(snake(name)) if name else _COUNTER
    found = [i for i, each in enumerate(names) if is_wanted and re.fullmatch(pattern, snake(each))]
    if name and not found:
        raise Error(f"has no column {name}. There are: {', '.join(names) or 'only poses'}.", log.source)
    for index in found:
        values = column(index)
        if len(values) != len(log):
            raise Error(
                f"has rows for tools in turn, so {names[index]} has no value for each frame.", log.source
            )
        # A log may carry its one trial's number throughout.
        if name or len(np.unique(values)) > 1:
            is_counter = re.fullmatch(_COUNTER, snake(names[index]))
            return log, Marks(names[index], _counted(values) if is_counter else _switched(values, log.time))
    return log, None


def _numbers(table: Table, column: int) -> Float64:
    """Text counts as a number that no other cell has."""
    values = table.values[:, column].copy()
    if words := table.words.get(column):
        values[words.rows] = np.nanmax(np.abs(values), initial=1) + 1 + words.codes[words.rows]
    return values


def _counted(values: Float64) -> Float64:
    """Below zero is no attempt. Nor is zero, if it comes back after another number."""
    zeros = np.flatnonzero(values == 0)
    is_idle = (values < 0) | ((values == 0) & (len(zeros) > 0 and zeros[-1] >= len(zeros)))
    return np.where(is_idle, np.nan, values)


def _switched(values: Float64, time: Float64) -> Float64:
    """A trigger is on past half of its travel. A column with other whole numbers, or with text, counts."""
    known = values[np.isfinite(values)]
    if len(known) and (known == known.round()).all() and len(np.unique(known)) > 2 and np.ptp(known) < 255:
        return _counted(values)
    on = np.flatnonzero(values > (known.min() + known.max()) / 2 if len(known) else [])
    switched = np.full(len(values), np.nan)
    for run in np.split(on, np.flatnonzero((np.diff(time[on]) > _BOUNCE) & (np.diff(on) > 1)) + 1):
        if len(run):
            switched[run[0] : run[-1] + 1] = 1
    return switched
