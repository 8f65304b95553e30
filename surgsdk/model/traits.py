"""What the runtime notes of an action. In the default recipe's view, these traits are the measures."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32, Int64
from surgsdk.model.inputs import Inputs
from surgsdk.trajectory import Trajectory


class Role(IntEnum):
    FAULT = 0  # more is never better
    STYLE = 1  # the ratings say how much is best
    CONTEXT = 2  # tells one task or tracker from another, and nothing of skill


class Trait(NamedTuple):
    name: str
    role: Role
    scale: int | None  # from 0, the finest, where it is taken at several
    tools: tuple[str, ...]  # the one or two that it is of, if any
    extra: str | None

    def __str__(self) -> str:
        name = self.name.replace("_", " ")
        owners = [repr(owner) for owner in (*self.tools, self.extra) if owner is not None]
        return f"the {name} of {' and '.join(owners)}" if owners else f"its {name}"


class Outline(NamedTuple):
    """What the runtime compares with a model's guards."""

    duration: float
    mean_interval: float  # between frames
    longest_pause: float  # between frames, with a tool on the move
    size: float
    rounding: float  # the coarsest step to which positions came rounded, or 0
    traits: Float32


def traits_of(inputs: Inputs) -> list[Trait]:
    return [
        Trait(
            name,
            Role(role),
            None if scale < 0 else scale,
            tuple(inputs.tools[tool].name for tool in tools if tool >= 0),
            None if extra < 0 else inputs.extras[extra],
        )
        for name, role, scale, *tools, extra in _runtime.traits(inputs.encoded)
    ]


def named(traits: Sequence[Trait], *names: str, scale: int | None = None) -> Int64:
    return np.flatnonzero([each.name in names and scale in (None, each.scale) for each in traits])


def busier_first(motion: _runtime.Motion) -> Int64:
    """The order that puts first the measures of the hand that moves more. Taken twice, it undoes itself."""
    mirror, lead = motion.hands()
    return mirror if lead < 0.5 else np.arange(len(mirror))


def outline_of(inputs: Inputs, trajectory: Trajectory) -> Outline:
    return Outline(*inputs.motion(trajectory).outline())
