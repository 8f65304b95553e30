"""Where a session's tools rest for long."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from surgsdk.arrays import Float64
from surgsdk.trajectory import Trajectory

_RATE = 4  # samples a second
_BLUR = 5  # samples, which evens out a waiting hand's sway
# A resting tool stays within this share of the session's size, and within these metres.
_RESTING_SHARE, _RESTING_METRES = 0.2, (0.0003, 0.012)


def find_rests(session: Trajectory, seconds: float) -> list[tuple[float, float]]:
    """The start and end of each, of at least this length. A tool that is not seen stays where it was."""
    time = np.arange(session.time[0], session.time[-1] + 1 / _RATE, 1 / _RATE)
    window = int(seconds * _RATE) + 1
    if len(time) <= window:
        return []
    is_still = np.ones(len(time) - window + 1, bool)
    paths = [_path(session, tool, time) for tool in range(len(session.tools))]
    size = max(float(np.linalg.norm(path.std(0))) for path in paths)
    limit = np.clip(_RESTING_SHARE * size, *_RESTING_METRES)
    for path in paths:
        is_still &= np.linalg.norm(np.ptp(sliding_window_view(path, window, 0), axis=-1), axis=-1) < limit
    edges = np.flatnonzero(np.diff(is_still, prepend=False, append=False)).reshape(-1, 2)
    spans: list[tuple[int, int]] = []
    for first, end in (edges + np.array([0, window - 1])).tolist():
        spans.append((spans.pop()[0] if spans and first < spans[-1][1] else first, end))
    places = np.hstack(paths)
    return [_settled(time[first:end], places[first:end], limit) for first, end in spans]


def _settled(time: Float64, places: Float64, limit: float) -> tuple[float, float]:
    """Without the slow motion at either end, which strays further than the sway in between."""
    away = np.linalg.norm(places - np.median(places, 0), axis=1)
    start, end = time[away <= 2 * np.median(away) + limit / 10][[0, -1]].tolist()
    return start, end


def _path(session: Trajectory, tool: int, time: Float64) -> Float64:
    seen = np.flatnonzero(session.valid[:, tool])
    if not len(seen):
        return np.zeros((len(time), 3))
    # Means over the frames in each blur, or else the last pose: some loggers write nothing while a tool rests.
    position, reach = session.position[seen, tool], _BLUR / 2 / _RATE
    first, end = (np.searchsorted(session.time[seen], time + side) for side in (-reach, reach))
    end = end.clip(1)
    first = np.minimum(first, end - 1)
    sums = np.vstack([np.zeros(3), np.cumsum(position - position[0], 0)])
    return np.asarray((sums[end] - sums[first]) / (end - first)[:, None])
