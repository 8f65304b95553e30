"""Simulated cuts along planned lines, straight or curved, each graded 0-10 by a rubric of its faults."""

from dataclasses import dataclass, replace

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.formats.rotations import multiply, rotate
from surgsdk.simulate.cut import CUT_LENGTH, Cut, Faults, Style, simulate_cut
from surgsdk.simulate.signals import turned
from surgsdk.target import Target
from surgsdk.trajectory import Trajectory

_STEPS = 400
_GROSS_SHARE = 0.1  # of a novice's attempts, in which one miss is several times its usual size


@dataclass(frozen=True)
class Line:
    """A planned incision. By default it runs straight along +X, on a level surface. Angles are in radians."""

    length: float = CUT_LENGTH  # metres
    bend: float = 0.0  # how far it turns to the left in all
    wave: float = 0.0  # how far it swings to either side, as an S does
    dome: float = 0.0  # how far the surface curves away under it in all
    start: tuple[float, float, float] = (0.0, 1.0, -0.4)
    heading: float = 0.0  # about Y
    slope: float = 0.0  # of the surface, about the line

    @classmethod
    def draw(cls, rng: np.random.Generator) -> Line:
        """A third are straight."""
        is_curved = rng.uniform() < 2 / 3
        return cls(
            length=rng.uniform(0.06, 0.15),
            bend=is_curved * rng.uniform(-1.5, 1.5),
            wave=is_curved * rng.uniform(-0.4, 0.4),
            dome=is_curved * rng.uniform(0.0, 0.8),
            start=(rng.uniform(-0.2, 0.2), rng.uniform(0.85, 1.15), rng.uniform(-0.55, -0.3)),
            heading=rng.uniform(-np.pi, np.pi),
            slope=rng.normal(0.0, 0.3),
        )

    def target(self, points: int = 33) -> Target:
        path, rotation = self.frames(np.linspace(0.0, self.length, points))
        return Target(path, rotate(rotation, np.array([0.0, 1.0, 0.0])))

    def frames(self, along: Float64) -> tuple[Float64, Float64]:
        """The places at these distances along it, and the rotations that put X on it and Y on the normal."""

        def rotation_at(share: Float64) -> Float64:
            turn = self.bend * (share - 0.5) + self.wave * np.cos(2.0 * np.pi * share)
            rotation = np.tile([0.0, 0.0, 0.0, 1.0], (len(share), 1))
            for axis, angle in (1, turn), (2, self.dome * (0.5 - share)), (0, self.slope), (1, self.heading):
                rotation = turned(rotation, axis, np.broadcast_to(angle, share.shape))
            return rotation

        forwards, grid = np.array([1.0, 0.0, 0.0]), np.linspace(0.0, 1.0, _STEPS + 1)
        steps = rotate(rotation_at((grid[1:] + grid[:-1]) / 2.0), forwards) * self.length / _STEPS
        places = np.cumsum([self.start, *steps], 0)
        share = np.clip(along / self.length, 0.0, 1.0)
        rotation = rotation_at(share)
        on_line = np.column_stack([np.interp(share, grid, column) for column in places.T])
        return on_line + rotate(rotation, forwards) * (along - share * self.length)[:, None], rotation


@dataclass(frozen=True)
class Misses:
    """How a cut misses its line, beyond the `Faults` that show without one. The default is not at all."""

    offset: float = 0.0  # metres to the right (left if negative)
    plunge: float = 0.0  # metres too deep, in the middle
    lean: float = 0.0  # of the blade to the right, radians
    height: float = 0.0  # metres above the tissue
    backwards: bool = False
    upside_down: bool = False
    stab: bool = False  # straight down from the line's start, as far as it is long

    @classmethod
    def draw(cls, skill: float, rng: np.random.Generator) -> Misses:
        """Those of one attempt by someone whose skill is between 0 (novice) and 1 (expert)."""
        offset, plunge, lean = (1.0 - skill) * rng.uniform([-0.004, 0.0, -0.2], [0.004, 0.004, 0.2])
        usual, side = cls(offset, plunge, lean), rng.choice([-1.0, 1.0])
        gross = (
            replace(usual, offset=side * rng.uniform(0.006, 0.02)),
            replace(usual, plunge=rng.uniform(0.008, 0.025)),
            replace(usual, lean=side * rng.uniform(0.4, 0.9)),
        )
        return gross[rng.integers(len(gross))] if rng.uniform() < _GROSS_SHARE * (1.0 - skill / 2) else usual

    @property
    def lost(self) -> float:
        """The rubric's points."""
        if self.backwards or self.upside_down or self.stab or self.height > 0.0:
            return 10.0
        return (0.4 * abs(self.offset) + 0.3 * self.plunge) / 0.001 + 0.1 * abs(float(np.degrees(self.lean)))


def simulate_incision(
    line: Line, faults: Faults, misses: Misses, style: Style, seed: int, rate: float = 90.0
) -> Cut:
    """From touch-down to lift-off. Its trajectory carries the line's target."""
    level = replace(style, start=(0.0, 0.0, 0.0), heading=0.0, grip=(0.0, 0.0, style.grip[2]))
    cut = simulate_cut(faults, level, seed, rate, line.length)
    straight = cut.trajectory
    assert straight.rotation is not None
    along, up, right = straight.position[:, 0].T
    share = np.clip(along / line.length / (1.0 - faults.shortfall + faults.overshoot), 0.0, 1.0)
    up = up + misses.height - misses.plunge * np.sin(np.pi * share) ** 2
    rotation = turned(straight.rotation[:, 0], 0, np.full(len(up), misses.lean))
    if misses.upside_down:
        rotation = multiply(rotation, np.array([1.0, 0.0, 0.0, 0.0]))
    if misses.backwards:
        along, rotation = line.length - along, turned(rotation, 1, np.full(len(up), np.pi))
    if misses.stab:
        along, up = up, -along
    on_line, turn = line.frames(along)
    position = on_line + rotate(turn, np.column_stack([0.0 * up, up, right + misses.offset]))
    trajectory = Trajectory(
        straight.time, position, multiply(turn, rotation), axes="openxr", target=line.target()
    )
    return replace(cut, trajectory=trajectory, score=max(0.0, cut.score - misses.lost))
