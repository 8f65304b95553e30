"""The classical metrics of a file, a table or a trajectory."""

from copy import replace
from typing import Any

from surgsdk.errors import Error
from surgsdk.formats import ReadOptions, read
from surgsdk.motion.metrics import measure
from surgsdk.motion.tracking import mark_lost
from surgsdk.output.notes import tell
from surgsdk.target import Target
from surgsdk.trajectory import Trajectory


def metrics(
    recording: Any, options: ReadOptions | None = None, /, **settings: Any
) -> dict[str, dict[str, float]]:
    """{tool: {metric: value}}. A tool has `angular_path` if it rotates, and `coordination` if it has a partner.

    With `target=`, a Target or its file, or with one that the recording carries, the tool that follows it also has
    the metrics against it, and all are of the time in contact.

    Takes a Trajectory, which is in seconds and metres, or the arguments of `surgsdk.read`. In what it reads
    itself, motion that no person could make is an Error that names the likely unit.
    """
    target = settings.pop("target") if isinstance(settings.get("target"), Target) else None
    reading = ReadOptions.of(**(vars(options) if options else {}) | settings)
    if isinstance(recording, Trajectory):
        if reading != ReadOptions():
            raise Error("A Trajectory has been read already. Give the reading options to surgsdk.read.")
        return measure(mark_lost(recording.aimed_at(target or recording.target)))
    trajectory = read(recording, reading)
    problems, warnings = reading.doubts(trajectory)
    if problems:
        raise replace(problems[0], cause=" ".join(problem.cause for problem in problems))
    tell(trajectory.source, warnings)
    return measure(trajectory.aimed_at(target or trajectory.target))
