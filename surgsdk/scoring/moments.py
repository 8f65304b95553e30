"""What explaining a score returns."""

from typing import NamedTuple


class Moment(NamedTuple):
    """A stretch of a recording, in its own times, and the points that it added to the score or took off."""

    start: float
    end: float
    contribution: float
