"""Simulated scalpel cuts, each graded 0-10 by a rubric of its faults.

The task is one straight 10 cm cut on a level surface. Every part of a cut but the tracker's jitter is a
continuous function of time, so one seed gives the same motion at any frame rate.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.simulate.signals import Span, minimum_jerk, noise, turned
from surgsdk.trajectory import Trajectory

CUT_LENGTH = 0.10  # metres
_REST = 0.2  # the fewest seconds before and after the stroke
_SETTLING = 0.4  # seconds in which a swaying hand steadies itself
_BRAKING = 0.15  # seconds to stop for a hesitation, and to start again
_SWERVE_REACH = 0.1  # half a swerve's extent, as a fraction of the cut
_OVERLAP = 1.5  # a sub-movement's duration over the time between two of them
_TRACKER_METRES = 1e-4
_TRACKER_RADIANS = 1e-3
_GROSS_SHARE = 0.2  # of a novice's attempts, in which one fault is several times its usual size


class Hesitation(NamedTuple):
    """A stop of `seconds`, at the fraction `at` of the way along the cut."""

    at: float
    seconds: float


class Swerve(NamedTuple):
    """A brief excursion of `metres` to the right (left if negative), at the fraction `at` of the cut."""

    at: float
    metres: float


@dataclass(frozen=True)
class Style:
    """How one person likes to cut, and with what tracker. None of it affects the grade."""

    start: tuple[float, float, float] = (0.0, 1.0, -0.4)  # metres
    heading: float = 0.0  # radians about Y; at zero the cut runs along +X
    grip: tuple[float, float, float] = (0.0, 0.0, 0.7)  # roll, yaw and pitch of the handle, radians
    pace: float = 2.5  # seconds that a faultless stroke takes
    tremor_hz: float = 9.0
    waiting: float = 0.0  # the most seconds that they wait, before the stroke and after it
    sway: float = 0.0  # while they wait: RMS per axis, in metres, with a degree for each millimetre
    jitter: float = 0.0  # the tracker's white noise, beyond the 0.1 mm that each has: RMS per axis, metres

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Style:
        """A random person."""
        return cls(
            start=(rng.uniform(-0.2, 0.2), rng.uniform(0.85, 1.15), rng.uniform(-0.55, -0.3)),
            heading=rng.uniform(-np.pi, np.pi),
            grip=(rng.normal(0.0, 0.15), rng.normal(0.0, 0.15), rng.uniform(0.45, 0.95)),
            pace=rng.uniform(1.8, 4.0),
            tremor_hz=rng.uniform(7.0, 11.0),
            waiting=rng.uniform(0.0, 3.0),
            sway=rng.uniform(0.0, 0.0025),
            jitter=_TRACKER_METRES * np.sqrt(100.0 ** rng.uniform() - 1.0),
        )


@dataclass(frozen=True)
class Faults:
    """What is wrong with one cut. The default is a perfect one."""

    tremor: float = 0.0  # RMS per axis, metres
    drift: float = 0.0  # how far the cut bows to the right (left if negative), metres
    wobble: float = 0.0  # peak roll of the blade about the line of the cut, radians
    shortfall: float = 0.0  # fraction of the length left uncut
    restarts: int = 0  # sub-movements beyond the first
    hesitations: tuple[Hesitation, ...] = ()
    swerves: tuple[Swerve, ...] = ()
    overshoot: float = 0.0  # fraction of the length cut beyond the end
    sawing: float = 0.0  # how far the blade goes back and forth along the cut, metres

    def __post_init__(self) -> None:
        places = [pause.at for pause in self.hesitations] + [swerve.at for swerve in self.swerves]
        sizes = [self.tremor, self.wobble, self.restarts, self.overshoot, self.sawing]
        sizes += [pause.seconds for pause in self.hesitations]
        if not all(0.0 <= place <= 1.0 for place in places):
            raise Error("a hesitation or swerve must lie between 0 and 1 of the way along the cut")
        if not all(size >= 0.0 for size in sizes):
            raise Error(
                "tremor, wobble, restarts, overshoot, sawing and a hesitation's seconds cannot be negative"
            )
        if not 0.0 <= self.shortfall < 1.0:
            raise Error("shortfall must be at least 0 and less than 1")

    @classmethod
    def draw(cls, skill: float, rng: np.random.Generator) -> Faults:
        """The faults of one attempt by someone whose skill is between 0 (novice) and 1 (expert)."""
        clumsiness = 1.0 - skill

        def size(typical: float) -> float:
            return clumsiness * typical * rng.uniform(0.0, 2.0)

        def side() -> float:
            return float(rng.choice([-1.0, 1.0]))

        def places() -> list[float]:
            return sorted(rng.uniform(0.15, 0.85, rng.binomial(3, 0.5 * clumsiness)).tolist())

        length = side() * size(0.15)
        usual = cls(
            tremor=size(0.0007),
            drift=side() * size(0.006),
            wobble=size(np.radians(10.0)),
            shortfall=max(-length, 0.0),
            restarts=int(rng.binomial(5, 0.6 * clumsiness)),
            hesitations=tuple(Hesitation(at, rng.uniform(0.3, 1.0)) for at in places()),
            swerves=tuple(Swerve(at, side() * rng.uniform(0.002, 0.005)) for at in places()),
            overshoot=max(length, 0.0),
            sawing=size(0.004) * (rng.uniform() < 0.25),
        )
        gross = (
            replace(usual, tremor=rng.uniform(0.0015, 0.005)),
            replace(usual, drift=side() * rng.uniform(0.012, 0.03)),
            replace(usual, wobble=np.radians(rng.uniform(20.0, 80.0))),
            replace(usual, shortfall=rng.uniform(0.3, 0.55), overshoot=0.0),
            replace(usual, overshoot=rng.uniform(0.3, 0.7), shortfall=0.0),
            replace(usual, sawing=rng.uniform(0.008, 0.02)),
            replace(usual, hesitations=(Hesitation(rng.uniform(0.15, 0.85), rng.uniform(2.0, 5.0)),)),
        )
        return gross[rng.integers(len(gross))] if rng.uniform() < _GROSS_SHARE * (1.0 - skill / 2) else usual

    @property
    def score(self) -> float:
        """The rubric: 10 less the points lost to each fault, and never below 0."""
        lost = (
            2.0 * self.tremor / 0.001
            + 0.25 * abs(self.drift) / 0.001
            + 0.1 * float(np.degrees(self.wobble))
            + 10.0 * (self.shortfall + self.overshoot)
            + 0.3 * self.sawing / 0.001
            + 0.4 * self.restarts
            + 1.5 * sum(pause.seconds for pause in self.hesitations)
            + 0.3 * sum(abs(swerve.metres) for swerve in self.swerves) / 0.001
        )
        return max(0.0, 10.0 - lost)


@dataclass(frozen=True)
class Cut:
    """A simulated recording, its rubric score, and when (start, end) its local faults happened."""

    trajectory: Trajectory
    score: float
    hesitations: tuple[Span, ...]
    swerves: tuple[Span, ...]


def simulate_cut(
    faults: Faults, style: Style, seed: int, rate: float = 90.0, length: float = CUT_LENGTH
) -> Cut:
    """One cut of this length, recorded at `rate` frames a second."""
    rng = np.random.default_rng(seed)
    stroke_seconds = style.pace * rng.uniform(0.9, 1.1) * (1.0 + 0.1 * faults.restarts)
    shares = rng.dirichlet(np.full(faults.restarts + 1, 12.0))
    before, after = _REST + style.waiting * rng.uniform(size=2)

    # The stroke runs on its own clock, which stands still during a hesitation.
    clock = np.linspace(0.0, stroke_seconds, 4096)
    planned = _progress(clock / stroke_seconds, shares)
    pauses: list[Span] = []
    paused = 0.0
    for at, seconds in sorted(faults.hesitations):
        start = before + paused + float(np.interp(at, planned, clock))
        pauses.append((start, start + seconds))
        paused += seconds

    def progress_at(time: Float64) -> Float64:
        lost = sum(_soft_ramp(time - start) - _soft_ramp(time - end) for start, end in pauses)
        return _progress((time - before - lost) / stroke_seconds, shares)

    duration = before + stroke_seconds + paused + after
    time = np.arange(int(duration * rate) + 1, dtype=np.float64) / rate
    progress = progress_at(time)
    waited = np.maximum(before - time, time - duration + after)
    sway = style.sway * np.clip(waited / _SETTLING, 0.0, 1.0)[:, None]
    position = _position(time, progress, faults, style, length, rng) + sway * noise(time, (0.2, 1.5), rng)
    rotation = _rotation(time, progress, faults, style, np.radians(1000.0 * sway), rng)
    position += rng.normal(0.0, style.jitter, position.shape)

    fine_time = np.linspace(0.0, duration, 4096)
    reach = np.array([-_SWERVE_REACH, _SWERVE_REACH])
    spans = [np.interp(swerve.at + reach, progress_at(fine_time), fine_time) for swerve in faults.swerves]
    swerves = tuple((float(start), float(end)) for start, end in spans)
    trajectory = Trajectory(time, position[:, None], rotation[:, None], axes="openxr")
    return Cut(trajectory, faults.score, tuple(pauses), swerves)


def _progress(phase: Float64, shares: Float64) -> Float64:
    """The fraction cut: overlapping minimum-jerk sub-movements, each covering its share of the length."""
    gap = 1.0 / (len(shares) - 1 + _OVERLAP)
    return np.asarray(minimum_jerk((phase[:, None] / gap - np.arange(len(shares))) / _OVERLAP) @ shares)


def _soft_ramp(seconds: Float64) -> Float64:
    """max(0, seconds) with its corner rounded over the braking time."""
    x = np.clip(seconds / _BRAKING + 0.5, 0.0, 1.0)
    return np.asarray(_BRAKING * x**3 * (1.0 - x / 2.0) + np.maximum(seconds - _BRAKING / 2.0, 0.0))


def _position(
    time: Float64, progress: Float64, faults: Faults, style: Style, length: float, rng: np.random.Generator
) -> Float64:
    along = length * (1.0 - faults.shortfall + faults.overshoot) * progress
    along += faults.sawing * np.sin(np.pi * progress) * np.sin(2.0 * np.pi * rng.uniform(2.0, 3.5) * progress)
    depth = rng.uniform(0.002, 0.004) * np.sin(np.pi * progress)
    across = faults.drift * np.sin(np.pi * progress ** rng.uniform(1.0, 1.5))
    for at, metres in faults.swerves:
        across += metres * np.cos(np.pi / 2.0 * np.clip((progress - at) / _SWERVE_REACH, -1.0, 1.0)) ** 2
    local = np.stack([along, -depth, across], axis=1)
    local += faults.tremor * noise(time, (style.tremor_hz - 1.0, style.tremor_hz + 1.0), rng)
    local += _TRACKER_METRES * noise(time, (0.5, 30.0), rng)
    cos, sin = np.cos(style.heading), np.sin(style.heading)
    return np.asarray(style.start + local @ np.array([[cos, 0.0, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]]))


def _rotation(
    time: Float64, progress: Float64, faults: Faults, style: Style, sway: Float64, rng: np.random.Generator
) -> Float64:
    angles = (
        style.grip + _TRACKER_RADIANS * noise(time, (0.5, 30.0), rng) + sway * noise(time, (0.2, 1.5), rng)
    )
    angles[:, 0] += faults.wobble * np.sin(2.0 * np.pi * (rng.uniform(1.5, 2.5) * progress + rng.uniform()))
    angles[:, 2] += rng.uniform(0.05, 0.15) * progress  # the wrist rises as the arm draws back
    rotation = np.tile([0.0, 0.0, 0.0, 1.0], (len(time), 1))
    for axis, angle in ((2, angles[:, 2]), (1, angles[:, 1]), (0, angles[:, 0]), (1, style.heading)):
        rotation = turned(rotation, axis, np.broadcast_to(angle, time.shape))
    return rotation
