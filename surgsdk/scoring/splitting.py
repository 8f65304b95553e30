"""Cutting a session's log into attempts."""

import os
from copy import copy
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.errors import Error, Refused
from surgsdk.formats import ReadOptions
from surgsdk.formats.marks import read_marks
from surgsdk.model.traits import traits_of
from surgsdk.motion.rests import find_rests
from surgsdk.motion.tracking import ask, mark_lost
from surgsdk.output.notes import tell
from surgsdk.reasons import Reason
from surgsdk.scoring.scorer import Scorer
from surgsdk.target import Target
from surgsdk.trajectory import Trajectory

_USUAL_REST = 10.0  # seconds, where no model says how long its recordings pause
_LEAST_REST = 3.0
_BEYOND_MODEL = 2.0  # seconds: slow motion at either end passes for part of a rest
_LEAD = 2.0  # seconds of a rest that stay with an attempt, for its gentle start and end
_SHORTEST = 0.25
_NO_ATTEMPT = Reason.TOO_SHORT, Reason.NOT_MOVING, Reason.UNFAMILIAR_MOTION, Reason.NO_CONTACT

type _Spans = list[tuple[float, float]]


class LeftOut(NamedTuple):
    """A stretch of the log, in its own times, that is in no attempt."""

    start: float
    end: float
    reason: str


class Split(NamedTuple):
    """`method` says in words how they were found."""

    attempts: list[Trajectory]
    left_out: list[LeftOut]
    method: str


def split(
    session: Any,
    scorer: Scorer | None = None,
    *,
    target: Target | None = None,
    by: str | None = None,
    rest: float | None = None,
    reading: ReadOptions | None = None,
) -> Split:
    """Cuts a Trajectory, or what `surgsdk.read` takes, into attempts that keep its times.

    Args:
        scorer: its recordings set how long a rest is, and what is unlike them is left out.
        by: the column that numbers the attempts, or is on during them.
        rest: the seconds of stillness that part two attempts.

    With neither `by` nor `rest`, it goes by a column named attempt or trial; or else by contact with the
    target; or else by rests.
    """
    if by and rest is not None:
        raise Error("Split by a column or by rests, and not by both.")
    if rest is not None and not 1 <= rest <= _runtime.MAX_SECONDS:
        raise Error(f"A rest is from 1 to {_runtime.MAX_SECONDS:.0f} seconds, not {rest}.")
    log, marks = read_marks(session, reading, by, is_wanted=rest is None)
    if isinstance(session, str | os.PathLike):
        tell(log.source, log.notes)
    if len(log) < 2 or not (np.diff(log.time) >= 0).all():
        raise Error("A session needs two or more frames, at times that never run backwards.", log.source)
    log = copy(log) if target is None else log.aimed_at(target)

    if marks:
        method, idle = f"by the column {marks.name}", f"{marks.name} marks no attempt"
        rows = marks.runs()
    elif log.target and rest is None:
        method, idle = "by contact with the target", "off the tissue, or only tapping it"
        rows = _rows(log, ask(_runtime.Motion.attempts, log))
    else:
        rest = rest or _longest_rest(scorer)
        method, idle = f"by rests of {rest:.3g} s or more", "resting"
        rows = _rows(log, _between_rests(log, rest))

    found = Split([], [], method)
    reached = 0
    for first, end in [*rows, (len(log), len(log))]:
        if first > reached:
            found.left_out.append(LeftOut(float(log.time[reached]), float(log.time[first - 1]), idle))
        if end > first:
            if reason := _why_no_attempt(piece := log[first:end], scorer):
                found.left_out.append(LeftOut(float(piece.time[0]), float(piece.time[-1]), reason))
            else:
                found.attempts.append(piece)
        reached = end
    return found


def _rows(log: Trajectory, spans: _Spans) -> list[tuple[int, int]]:
    time: Float64 = log.time
    return [(int(time.searchsorted(start)), int(time.searchsorted(end, "right"))) for start, end in spans]


def _between_rests(log: Trajectory, seconds: float) -> _Spans:
    start, end = log.time[[0, -1]].tolist()
    rests, lead = find_rests(mark_lost(log), seconds), min(_LEAD, 0.4 * seconds)
    return [
        (before[1] - lead, after[0] + lead)
        for before, after in pairwise([(start, start), *rests, (end, end)])
        if after[0] > before[1]
    ]


def _longest_rest(scorer: Scorer | None) -> float:
    """Longer than any pause within the model's own recordings."""
    if scorer is None or (experience := scorer.model.experience) is None:
        return _USUAL_REST
    names = [trait.name for trait in traits_of(scorer.model.inputs)]
    if "longest_rest" not in names:
        return _USUAL_REST
    return max(float(np.expm1(experience.high[names.index("longest_rest")])) + _BEYOND_MODEL, _LEAST_REST)


def _why_no_attempt(piece: Trajectory, scorer: Scorer | None) -> str | None:
    """An attempt that cannot be scored for another reason, such as lost tracking, is still one."""
    if piece.duration < _SHORTEST:
        return "too short"
    try:
        if scorer:
            scorer.score(piece, passes=0)
    except Refused as refusal:
        return refusal.reason.replace("_", " ") if refusal.reason in _NO_ATTEMPT else None
    return None
