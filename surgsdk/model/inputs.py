"""What a model takes: its tools and channels, and how their motion becomes windows. Fields are in file order."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32
from surgsdk.errors import Error
from surgsdk.model import codec
from surgsdk.model.matching import check_rotations, select
from surgsdk.trajectory import Trajectory

RANDOM_WINDOWS, SEQUENCE, STROKE, MEASURES = range(4)
VIEW_NAMES = ("random windows", "whole sequence", "stroke", "measures")
_DA_VINCI_PAIRS = ("mtml", "mtmr"), ("mtmr", "mtml"), ("psm1", "psm2"), ("psm2", "psm1")


@dataclass(frozen=True)
class Tool:
    name: str
    has_rotation: bool
    partner: int  # the index of the other hand's tool, or -1


@dataclass(frozen=True)
class Inputs:
    tools: tuple[Tool, ...]
    extras: tuple[str, ...] = ()
    axes_known: bool = False
    view: int = RANDOM_WINDOWS
    rate: float = 60.0
    steps: int = 64
    # A channel becomes (value - mean) * gain, clamped to +-CHANNEL_LIMIT unless it is a measure.
    # While these are empty, it stays as it is.
    mean: Float32 = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # (1 or steps, channels)
    gain: Float32 = field(default_factory=lambda: np.zeros(0, np.float32))
    # How far a tool strays while it waits, in metres, and then each extra channel. It is empty in format 1.
    resting: Float32 = field(default_factory=lambda: np.zeros(0, np.float32))
    needs_target: bool = False  # only in the view of measures, which then has more of them

    @cached_property
    def encoded(self) -> bytes:
        return codec.encode(self)

    def motion(self, trajectory: Trajectory) -> _runtime.Motion:
        """The trajectory in the runtime's own preprocessing."""
        names = tuple(tool.name for tool in self.tools)
        check_rotations(trajectory, names, [tool.has_rotation for tool in self.tools])
        return _runtime.Motion(self.encoded, select(trajectory, names, self.extras))


def tools_of(trajectory: Trajectory) -> tuple[Tool, ...]:
    names = trajectory.tools
    if not 0 < len(names) <= _runtime.MAX_TOOLS:
        raise Error(
            f"There are {len(names)} tools, and the limit is {_runtime.MAX_TOOLS}. Choose among them."
        )
    return tuple(Tool(name, trajectory.has_rotation(i), _partner(i, names)) for i, name in enumerate(names))


def _partner(index: int, names: tuple[str, ...]) -> int:
    if len(names) == 2:
        return 1 - index
    folded = [name.casefold() for name in names]
    name = folded[index]
    for one, other in [("left", "right"), ("right", "left"), *_DA_VINCI_PAIRS]:
        if one in name and name.replace(one, other) in folded:
            return folded.index(name.replace(one, other))
    return -1
