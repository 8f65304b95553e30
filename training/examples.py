"""Rated recordings, and reading those of a sheet."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from surgsdk.errors import Error, listing
from surgsdk.formats import ReadOptions, read
from surgsdk.output.notes import tell
from surgsdk.output.progress import track
from surgsdk.output.replacing import PathLike
from surgsdk.output.rows import printable
from surgsdk.sheets import Sheet
from surgsdk.trajectory import Trajectory

_MOST_UNREADABLE = 0.1
_UNITS_SAMPLE = 15


@dataclass(frozen=True)
class Example:
    trajectory: Trajectory
    rating: float  # from 0 to 1
    participant: str
    session: str | None = None
    # How it was rated before it was put between 0 and 1, for the model to keep: as a Sheet has them.
    scale: tuple[float, float] | None = None
    class_names: tuple[str, ...] | None = None
    items: Mapping[str, float] = field(default_factory=dict)  # of the rating, in the raters' own units

    def __post_init__(self) -> None:
        if not isinstance(self.trajectory, Trajectory):
            raise Error("An Example takes a Trajectory. surgsdk.read makes one from a file.")


def load_examples(sheet: Sheet, reading: ReadOptions | None = None, progress: bool = False) -> list[Example]:
    rated = [(row, row.rating) for row in sheet.rows if row.rating is not None]
    found = read_task([row.file for row, _ in rated], reading, progress, [row.target for row, _ in rated])
    return [
        Example(found[index], rating, row.participant, row.session, sheet.scale, sheet.class_names, row.items)
        for index, (row, rating) in enumerate(rated)
        if index in found
    ]


def read_task(
    files: Sequence[PathLike],
    reading: ReadOptions | None = None,
    progress: bool = False,
    targets: Sequence[PathLike | None] = (),
) -> dict[int, Trajectory]:
    """As `read_all`, for recordings that a new model is to take its units from."""
    found = read_all(files, reading, progress, targets)
    _check_units(list(found.values()), reading or ReadOptions())
    return found


def _check_units(trajectories: Sequence[Trajectory], reading: ReadOptions) -> None:
    """Of the set as a whole. Screening finds the few recordings whose units differ from the rest's."""
    sample = trajectories[:: 1 + len(trajectories) // _UNITS_SAMPLE]
    doubts = [(each.source, *reading.doubts(each)) for each in sample]
    wrong = [problems for _, problems, _ in doubts if problems]
    if len(wrong) > len(sample) / 2:
        raise listing("Most of the recordings seem not to be in seconds and metres.", wrong[0])
    odd = [(source, warnings) for source, _, warnings in doubts if warnings]
    if odd and all(problems or warnings for _, problems, warnings in doubts):
        tell(*odd[0])


def read_all(
    files: Sequence[PathLike],
    reading: ReadOptions | None = None,
    progress: bool = False,
    targets: Sequence[PathLike | None] = (),
) -> dict[int, Trajectory]:
    """The recordings, by index. A few that cannot be read are named and left out; more are an error."""
    found, problems = {}, []
    for index, file in enumerate(track(files, "Reading", show=progress)):
        try:
            found[index] = read(
                file, (reading or ReadOptions()).aimed_at(targets[index] if targets else None)
            )
        except Error as error:
            problems.append(error.about(file))
    if len(problems) > _MOST_UNREADABLE * len(files):
        raise listing(f"{len(problems)} of the recordings cannot be read:", problems)
    for problem in problems:
        logging.getLogger("surgsdk").warning("Left out %s", printable(str(problem)))
    return found
