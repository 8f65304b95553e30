"""What a recording holds, and all that is wrong with it."""

from copy import copy
from dataclasses import dataclass, field

import numpy as np

from surgsdk.arrays import Bool, Float64
from surgsdk.errors import Error, Refused
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.reader import examine
from surgsdk.motion.metrics import measure
from surgsdk.motion.tracking import tracked
from surgsdk.motion.units import usual_step
from surgsdk.reasons import Reason
from surgsdk.scoring.scorer import Scorer

_LEAST_PAUSE = 0.5  # seconds without a row


@dataclass
class Report:
    """A file with `problems` cannot be used as it is. One with `warnings` can.

    `rate` is the usual number of frames per second. `pauses` are (start, length) in seconds from the first
    frame. `lost` counts each tool's frames without tracking.
    """

    file: str
    format: str | None = None
    tools: tuple[str, ...] = ()
    without_rotation: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    frames: int | None = None
    rate: float | None = None
    duration: float | None = None
    units: str | None = None
    time_units: str | None = None
    axes: str | None = None
    lost: dict[str, int] = field(default_factory=dict)
    pauses: list[tuple[float, float]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check(path: str, options: ReadOptions | None = None, scorer: Scorer | None = None) -> Report:
    """Examines one recording and, given a scorer, whether that would score it."""
    options = options or ReadOptions()
    try:
        reading = examine(path, options)
    except Error as error:
        return Report(path, problems=[error.detail])
    trajectory = reading.logged
    report = Report(
        path,
        reading.format,
        trajectory.tools,
        tuple(name for i, name in enumerate(trajectory.tools) if not trajectory.has_rotation(i)),
        tuple(trajectory.extras),
        len(trajectory),
        units=reading.units,
        time_units=reading.time_units,
        axes=reading.axes,
        problems=[problem.detail for problem in reading.problems],
        warnings=list(trajectory.notes),
    )
    is_timed = bool(np.isfinite(trajectory.time).all())
    trajectory.time = _mended(trajectory.time)
    logged = copy(trajectory)  # which is what `score` is given
    try:
        trajectory.valid = tracked(trajectory)
        if is_timed:
            _add_timing(report, trajectory.time)
        _add_losses(report, trajectory.time if is_timed else None, trajectory.valid)
        problems, warnings = options.doubts(trajectory)
        report.problems += [problem.detail for problem in problems]
        report.warnings += warnings
        if is_timed and scorer and not report.problems:
            scorer.score(logged)
        elif is_timed and not problems:
            measure(trajectory)
    except Error as error:
        is_about_time = isinstance(error, Refused) and error.reason in (
            Reason.IMPLAUSIBLE_TIMING,
            Reason.TOO_SHORT,
        )
        if not (reading.problems and is_about_time):
            report.problems.append(error.detail)
    report.warnings = [text for text in report.warnings if text not in report.problems]
    return report


def _mended(time: Float64) -> Float64:
    """Without the faults that are already listed, so that those behind them can be found too."""
    if np.isfinite(time).all() and (np.diff(time) >= 0).all():
        return time
    with np.errstate(all="ignore"):
        steps = np.diff(time, prepend=np.nan)
        return np.cumsum(np.where(np.isfinite(steps) & (steps >= 0), steps, usual_step(time) or 0.02))


def _add_timing(report: Report, time: Float64) -> None:
    report.duration = float(time[-1] - time[0])
    if not (step := usual_step(time)):
        return
    steps = np.diff(time)
    is_pause = steps > max(_LEAST_PAUSE, 10 * step)
    report.rate = float(1 / steps[(steps > 0) & ~is_pause].mean())
    report.pauses = [(float(time[row] - time[0]), float(steps[row])) for row in np.flatnonzero(is_pause)]
    if report.pauses:
        start, longest = max(report.pauses, key=lambda pause: pause[1])
        report.warnings.append(
            f"has {_count(len(report.pauses), 'pause')} without rows, {steps[is_pause].sum():.1f} s in all; the "
            f"longest lasts {longest:.1f} s from {start:.1f} s. Pauses count as part of the action: trim any "
            "that are not."
        )
    if repeated := np.count_nonzero(steps == 0):
        report.warnings.append(
            f"repeats a time in {_count(repeated, 'row')}. They are merged; nothing needs doing."
        )


def _add_losses(report: Report, time: Float64 | None, valid: Bool) -> None:
    for name, is_tracked in zip(report.tools, valid.T, strict=True):
        report.lost[name] = lost = int(np.count_nonzero(~is_tracked))
        if not lost:
            continue
        text = f"{name} lost tracking in {lost} of {_count(len(valid), 'frame')}"
        if time is not None:
            edges = np.flatnonzero(np.diff(is_tracked, prepend=True, append=True))
            starts, ends = time[edges[::2]], time[np.minimum(edges[1::2], len(time) - 1)]
            worst = (ends - starts).argmax()
            text += f", for up to {ends[worst] - starts[worst]:.2f} s from {starts[worst] - time[0]:.2f} s"
        report.warnings.append(
            f"{text}. Short gaps are bridged. For long ones, record again or choose other tools with --tool."
        )


def _count(number: int | np.integer, noun: str) -> str:
    return f"{number} {noun}{'s' * (int(number) != 1)}"
