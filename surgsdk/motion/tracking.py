"""Which poses are real, as the runtime judges them."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy

from surgsdk import _runtime
from surgsdk.arrays import Bool
from surgsdk.errors import Error
from surgsdk.model.inputs import Inputs, tools_of
from surgsdk.trajectory import Trajectory


def mark_lost(trajectory: Trajectory) -> Trajectory:
    """A copy whose `valid` is the runtime's verdict, which also knows of NaN, zeros and jumps to the origin."""
    trajectory = copy(trajectory)
    with suppress(Error):  # more tools than any model takes: the file's own flags stand
        trajectory.valid = tracked(trajectory)
    return trajectory


def tracked(trajectory: Trajectory) -> Bool:
    """(M, tools): whether the runtime takes each pose for a real one."""
    return ask(_runtime.Motion.tracked, trajectory.aimed_at(None))


def ask[T](question: Callable[[_runtime.Motion], T], trajectory: Trajectory) -> T:
    """Puts a question to the runtime about all of the trajectory's tools."""
    try:
        return question(Inputs(tools_of(trajectory)).motion(trajectory))
    except Error as error:
        raise error.about(trajectory.source) from None
