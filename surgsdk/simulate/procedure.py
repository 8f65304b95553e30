"""A simulated two-handed procedure, graded 0-10 by a rubric of its faults.

One gripper drives a needle through a ring, the other pulls it through and hands it back, and so on around a board.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.simulate.hand import Hand
from surgsdk.simulate.signals import noise, turned
from surgsdk.trajectory import Trajectory

Side = Literal["left", "right"]
MishapKind = Literal["pause", "fumble", "detour", "regrasp", "twist", "shake"]
SIDES: tuple[Side, ...] = get_args(Side)
MISHAP_KINDS: tuple[MishapKind, ...] = get_args(MishapKind)

RINGS = 12
_MISHAPS = 1.6  # that a novice has in one attempt, on average
_REST = 1.0  # seconds before the first movement and after the last
_BOARD_RADIUS = 0.03  # metres
_NEEDLE = 0.012  # from where it is held to the ring
_PULL = 0.035
_OPEN = 0.8  # radians between a gripper's jaws
_TRACKER_METRES = 5e-5
_MOTION_SCALING = 3.0  # of a robot: the hand at the console moves this much further than the instrument


class Mishap(NamedTuple):
    """Something that goes wrong for `seconds` at one ring, counted from 0. A pause stops both hands."""

    kind: MishapKind
    hand: Side
    ring: int
    seconds: float = 5.0


class Planted(NamedTuple):
    """When a mishap happened."""

    kind: MishapKind
    hand: Side
    start: float
    end: float


@dataclass(frozen=True)
class ProcedureStyle:
    """How one person likes to work. None of it affects the grade."""

    centre: tuple[float, float, float] = (0.0, 1.0, -0.4)  # of the board, metres
    heading: float = 0.0  # radians about Y
    driver: Side = "right"  # the hand that drives the needle
    pace: float = 1.0  # seconds that a plain movement takes
    reach: float = 1.0  # how far they pull the thread, beside the usual
    pitch: float = 0.7  # of the instruments, radians
    tremor_hz: float = 9.0

    @classmethod
    def draw(cls, rng: np.random.Generator) -> ProcedureStyle:
        """A random person."""
        return cls(
            centre=(rng.uniform(-0.2, 0.2), rng.uniform(0.85, 1.15), rng.uniform(-0.55, -0.3)),
            heading=rng.uniform(-np.pi, np.pi),
            driver="left" if rng.uniform() < 0.15 else "right",
            pace=rng.uniform(0.85, 1.2),
            reach=rng.uniform(0.8, 1.3),
            pitch=rng.uniform(0.45, 0.95),
            tremor_hz=rng.uniform(7.0, 11.0),
        )


@dataclass(frozen=True)
class ProcedureFaults:
    """What is wrong with one attempt. The default is a perfect one."""

    tremor: float = 0.0  # RMS per axis, metres
    corrections: float = 0.0  # small movements to find the ring or the needle, for each ring
    regrasps: float = 0.0  # for each ring
    wandering: float = 0.0  # how far a movement bows out, as a share of its length
    twisting: float = 0.0  # needless turning of the wrist: RMS per axis, radians
    lag: float = 0.0  # from 0, where the hands move together, to 1, where they take turns
    mishaps: tuple[Mishap, ...] = ()

    def __post_init__(self) -> None:
        sizes = [self.tremor, self.corrections, self.regrasps, self.wandering, self.twisting, self.lag]
        if not all(0.0 <= size < np.inf for size in sizes):
            raise Error("tremor, corrections, regrasps, wandering, twisting and lag cannot be negative")
        for kind, hand, _, seconds in self.mishaps:
            if kind not in MISHAP_KINDS or hand not in SIDES or not 0.0 < seconds < np.inf:
                kinds = ", ".join(MISHAP_KINDS)
                raise Error(f'a mishap needs a kind ({kinds}), the hand "left" or "right", and some seconds')

    @classmethod
    def draw(cls, skill: float, rng: np.random.Generator, rings: int = RINGS) -> ProcedureFaults:
        """The faults of one attempt by someone whose skill is between 0 (novice) and 1 (expert)."""
        sizes = (1.0 - skill) * rng.uniform(0.3, 1.7, 6) * (0.0005, 4.0, 1.0, 0.4, 0.15, 0.6)
        tremor, corrections, regrasps, wandering, twisting, lag = sizes.tolist()
        mishaps = tuple(
            Mishap(
                MISHAP_KINDS[rng.integers(len(MISHAP_KINDS))], SIDES[rng.integers(2)], ring, rng.uniform(3, 7)
            )
            for ring in range(rings)
            if rng.uniform() < _MISHAPS * (1.0 - skill) / rings
        )
        return cls(tremor, corrections, regrasps, wandering, twisting, lag, mishaps)

    @property
    def score(self) -> float:
        """The rubric: 10 less the points lost to each fault, and never below 0."""
        lost = (
            2.0 * self.tremor / 0.001
            + 0.5 * self.corrections
            + 1.2 * self.regrasps
            + 3.0 * self.wandering
            + 0.1 * float(np.degrees(self.twisting))
            + 2.0 * self.lag
            + 0.2 * sum(mishap.seconds for mishap in self.mishaps)
        )
        return max(0.0, 10.0 - lost)


@dataclass(frozen=True)
class Procedure:
    """A simulated recording, its rubric score, and its mishaps in the order in which they happened."""

    trajectory: Trajectory
    score: float
    mishaps: tuple[Planted, ...]


def simulate_procedure(
    faults: ProcedureFaults,
    style: ProcedureStyle,
    seed: int,
    rate: float = 60.0,
    rings: int = RINGS,
    console: bool = False,
) -> Procedure:
    """One attempt by the tools "left" and "right", with "left_gripper" and "right_gripper" as extra channels.

    With `console` it is done by robot, and "left_console" and "right_console" are recorded too.
    """
    if rings < 1 or not all(0 <= mishap.ring < rings for mishap in faults.mishaps):
        raise Error("there must be at least one ring, and a mishap must be at one of them, counted from 0")
    # Each has its own stream, so that planting a mishap leaves the rest of the attempt as it was.
    working, slipping, sensing = np.random.default_rng(seed).spawn(3)
    work = _Work(faults, style, working)
    planted = []
    for ring in range(rings):
        work.approach(2 * np.pi * ring / rings)
        planted += [work.slip(mishap, slipping) for mishap in faults.mishaps if mishap.ring == ring]
        work.pass_through()

    end = max([work.now, *(mishap.end for mishap in planted)]) + _REST
    time = np.arange(int(end * rate) + 1, dtype=np.float64) / rate
    poses = [_poses(time, side, work, planted, sensing) for side in SIDES]
    position, rotation, grips = (np.stack(part, axis=1) for part in zip(*poses, strict=True))
    tools: list[str] = list(SIDES)
    if console:
        tools += [f"{side}_console" for side in SIDES]
        position = np.hstack([position, _MOTION_SCALING * position + (0.0, 0.0, 1.0)])
        rotation = np.hstack([rotation, rotation])
    position += style.centre + sensing.normal(0.0, _TRACKER_METRES, position.shape)
    extras = {f"{side}_gripper": grip for side, grip in zip(SIDES, grips.T, strict=True)}
    trajectory = Trajectory(time, position, rotation, tools=tools, extras=extras, axes="openxr")
    return Procedure(trajectory, faults.score, tuple(planted))


class _Work:
    """Plans both hands' movements in turn, on a board whose centre is the origin."""

    def __init__(self, faults: ProcedureFaults, style: ProcedureStyle, rng: np.random.Generator) -> None:
        self.faults, self.style, self.rng = faults, style, rng
        self.hands = {
            side: Hand((x, 0.03, 0.03), 0.0 if side == style.driver else _OPEN)
            for side, x in zip(SIDES, (-0.04, 0.04), strict=True)
        }
        self.driver = self.hands[style.driver]
        self.helper = self.hands["left" if style.driver == "right" else "right"]
        self.ring = self.through = np.zeros(3)
        self.now = _REST

    def approach(self, angle: float) -> None:
        """Each hand goes to its side of the ring that stands at this angle around the board."""
        side = 1.0 if self.style.driver == "right" else -1.0
        self.ring = _BOARD_RADIUS * np.array([side * np.cos(angle), 0.0, np.sin(angle)])
        self.through = np.array([-side * np.cos(0.5 * np.sin(angle)), 0.0, np.sin(0.5 * np.sin(angle))])
        self._together(self.ring - 2 * _NEEDLE * self.through, self.ring + 2 * _NEEDLE * self.through, 0.0)
        self._correct(self.driver)

    def pass_through(self) -> None:
        up, near = np.array([0.0, 1.0, 0.0]), 0.4 * _NEEDLE * self.through
        self._together(self.ring - near, self.ring + near, 1.6)
        self._correct(self.helper)
        self._hand_over(self.driver, self.helper)
        pull = _PULL * self.style.reach
        self._together(
            self.ring + 0.6 * pull * (0.5 * up - self.through),
            self.ring + pull * (0.5 * up + self.through),
            0.3,
        )
        meeting = 0.5 * self.ring + 0.035 * up
        self._together(meeting - near, meeting + near, -0.3)
        self._hand_over(self.helper, self.driver)

    def slip(self, mishap: Mishap, rng: np.random.Generator) -> Planted:
        """A twist or a shake goes on during the work. The others hold it up."""
        kind, side, _, seconds = mishap
        hand, start = self.hands[side], self.now
        home, jaws = hand.place, hand.jaws
        if kind not in ("twist", "shake"):
            self.now += seconds
        if kind == "regrasp":
            count = 2 * max(round(seconds / 0.7), 1)
            for step in range(count):
                hand.grip(start + step * seconds / count, seconds / count, jaws if step % 2 else _OPEN - jaws)
        elif kind in ("fumble", "detour"):
            each, far = (0.45, 0.005) if kind == "fumble" else (1.2, 0.04)
            count = max(round(seconds / each), 2)
            for step, place in enumerate([*(home + far * _direction(rng) for _ in range(count - 1)), home]):
                bow = 0.3 * far * _direction(rng)
                hand.move(start + step * seconds / count, seconds / count, place, bow)
        return Planted(kind, side, start, start + seconds)

    def _seconds(self, share: float = 1.0) -> float:
        return share * self.style.pace * self.rng.uniform(0.85, 1.15)

    def _together(self, drivers: Float64, helpers: Float64, roll: float) -> None:
        seconds = self._seconds(1.2)
        for hand, place, turn in (self.driver, drivers, roll), (self.helper, helpers, -0.5 * roll):
            if hand is self.helper:
                self.now += self.faults.lag * seconds
            length = float(np.linalg.norm(place - hand.place))
            bow = length * (0.15 * np.array([0.0, 1.0, 0.0]) + self.faults.wandering * _direction(self.rng))
            hand.move(self.now, seconds, place + self.rng.normal(0.0, 0.001, 3), bow, turn)
        self.now += 0.85 * seconds  # the next movement blends into this one

    def _correct(self, hand: Hand) -> None:
        aim = hand.place
        for _ in range(self._count(self.faults.corrections / 2)):
            seconds = self._seconds(0.55)
            hand.move(self.now, seconds, aim + 0.004 * _direction(self.rng), np.zeros(3))
            self.now += seconds

    def _hand_over(self, giver: Hand, taker: Hand) -> None:
        again = [(taker, _OPEN), (taker, 0.0)] * self._count(self.faults.regrasps / 2)
        for hand, jaws in [(taker, 0.0), *again, (giver, _OPEN)]:
            seconds = self._seconds(0.35)
            hand.grip(self.now, seconds, jaws)
            self.now += seconds

    def _count(self, mean: float) -> int:
        return int(mean + self.rng.uniform())


def _direction(rng: np.random.Generator) -> Float64:
    vector = rng.normal(size=3)
    return np.asarray(vector / np.linalg.norm(vector))


def _poses(
    time: Float64, side: Side, work: _Work, planted: list[Planted], rng: np.random.Generator
) -> tuple[Float64, Float64, Float64]:
    """One hand's position about the board's centre, its rotation and its jaws."""

    def during(kind: MishapKind, hands: tuple[Side, ...] = (side,)) -> Float64:
        ramps = [
            np.minimum(time - p.start, p.end - time) for p in planted if p.kind == kind and p.hand in hands
        ]
        return np.asarray(np.clip(np.max([0 * time, *ramps], axis=0) / 0.3, 0.0, 1.0)[:, None])

    def waves(low_hz: float, high_hz: float) -> Float64:
        return noise(time, (low_hz, high_hz), rng, waves=4)

    faults, style = work.faults, work.style
    position, roll, jaws = work.hands[side].follow(time)
    at_work = 1.0 - during("pause", SIDES)
    position += 0.0004 * at_work * waves(0.1, 0.8)
    position += (5e-5 + faults.tremor + 0.002 * during("shake")) * waves(
        style.tremor_hz - 1, style.tremor_hz + 1
    )
    angles = (0.01 + faults.twisting * at_work) * waves(0.1, 0.6) + 0.5 * during("twist") * waves(0.5, 1.0)
    angles += (0.0, 0.5 if side == "left" else -0.5, style.pitch)
    rotation = np.tile([0.0, 0.0, 0.0, 1.0], (len(time), 1))
    for axis, angle in (0, angles[:, 0] + roll), (2, angles[:, 2]), (1, angles[:, 1] + style.heading):
        rotation = turned(rotation, axis, angle)
    cos, sin = np.cos(style.heading), np.sin(style.heading)
    return position @ np.array([[cos, 0.0, -sin], [0.0, 1.0, 0.0], [sin, 0.0, cos]]), rotation, jaws
