"""What a simulated hand does around its incisions: it approaches, lifts off, and fidgets between them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.simulate.signals import Span, minimum_jerk, noise
from surgsdk.trajectory import Trajectory

_TRACKER_METRES = 1e-4
_TAP_SHARE = 0.3  # of the breaks, in which the blade touches the tissue for a moment

type _Poses = tuple[Float64, Float64]


def with_approach(cut: Trajectory, metres: float, seed: int = 0) -> Trajectory:
    """The cut after a descent from this height, and before a rise to it, each at a slant of its own."""
    rng = np.random.default_rng(seed)
    position, rotation = _poses(cut)
    assert cut.target is not None
    flights = []
    for end in 0, -1:
        up = cut.target.normal[end] / np.linalg.norm(cut.target.normal[end])
        away = up + np.cross(up, rng.normal(0.0, 0.4, 3))
        frames = int(rng.uniform(0.4, 1.2) / _interval(cut))
        flight = position[end] + metres * minimum_jerk(np.arange(1, frames + 1) / frames)[:, None] * away
        flights.append((flight + rng.normal(0, _TRACKER_METRES, flight.shape), rotation[[end] * frames]))
    descent = flights[0][0][::-1], flights[0][1]
    return _joined([descent, (position, rotation), flights[1]], cut)


def simulate_session(
    cuts: Sequence[Trajectory], seed: int = 0, break_seconds: float = 5.0
) -> tuple[Trajectory, list[Span]]:
    """Cuts along one line as one log, with fidgeting between them, and when each of them was made."""
    rng = np.random.default_rng(seed)
    whole = [_poses(with_approach(cut, rng.uniform(0.02, 0.1), int(rng.integers(2**32)))) for cut in cuts]
    parts = [whole[0]]
    for before, after in pairwise(whole):
        parts += [_fidget(before, after, cuts[0], break_seconds * rng.uniform(0.6, 1.4), rng), after]
    session = _joined(parts, cuts[0])
    starts = np.cumsum([0, *(len(position) for position, _ in parts)])[::2]
    spans = []
    for start, (position, _), cut in zip(starts, whole, cuts, strict=True):
        touch_down = session.time[start + (position == cut.position[0, 0]).all(1).argmax()]
        spans.append((float(touch_down), float(touch_down) + cut.duration))
    return session, spans


def _fidget(
    before: _Poses, after: _Poses, like: Trajectory, seconds: float, rng: np.random.Generator
) -> _Poses:
    """The hand wanders above the line, never nearer than 1.5 cm but for a tap."""
    assert like.target is not None
    middle = len(like.target.path) // 2
    place, up = like.target.path[middle], np.broadcast_to(like.target.normal, like.target.path.shape)[middle]
    time = np.arange(0.0, seconds, _interval(like))
    wander = noise(time, (0.1, 1.5), rng)
    position = place + 0.02 * np.cross(up, wander) + up * (0.015 + 0.03 * np.abs(wander @ up))[:, None]
    if rng.uniform() < _TAP_SHARE:
        position += (place - position) * np.exp(-(np.square((time - seconds / 2) / 0.3) ** 2))[:, None]
    leaving, arriving = (1.0 - minimum_jerk(each / 0.8)[:, None] for each in (time, seconds - time))
    position += leaving * (before[0][-1] - position) + arriving * (after[0][0] - position)
    last, first = before[1][-1], after[1][0] * np.sign(after[1][0] @ before[1][-1])
    rotation = last + minimum_jerk(time / seconds)[:, None] * (first - last)
    rotation[:, :3] += 0.1 * (1.0 - leaving) * (1.0 - arriving) * noise(time, (0.1, 1.5), rng)
    return position, rotation / np.linalg.norm(rotation, axis=1, keepdims=True)


def _poses(cut: Trajectory) -> _Poses:
    if cut.target is None or cut.rotation is None:
        raise Error("This takes the trajectory of a simulated incision, which has a target and rotations.")
    return cut.position[:, 0], cut.rotation[:, 0]


def _interval(cut: Trajectory) -> float:
    return cut.duration / (len(cut) - 1)


def _joined(parts: Sequence[_Poses], like: Trajectory) -> Trajectory:
    position, rotation = map(np.concatenate, zip(*parts, strict=True))
    time = np.arange(len(position)) * _interval(like)
    return Trajectory(time, position, rotation, axes=like.axes, target=like.target)
