"""Which recordings a model can learn from, and their windows."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Float32, Float64
from surgsdk.errors import Error, Refused, listing
from surgsdk.model.inputs import STROKE, Inputs
from surgsdk.motion.rounding import any_rounding
from surgsdk.motion.units import check_possible, other_units
from surgsdk.scoring.diagnosis import with_loss
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.data.retakes import retake
from surgsdk.training.examples import Example
from surgsdk.trajectory import Trajectory

_AT_REST = 2e-4
_LEAST_FRAMES = 4
_RETAKES = 6


class Outline(NamedTuple):
    """What the runtime compares with a model's guards."""

    duration: float
    mean_interval: float
    longest_pause: float
    size: float
    traits: Float32


@dataclass(frozen=True)
class Screened:
    """The examples that a model with these inputs can learn from."""

    examples: list[Example]
    outlines: list[Outline]
    skipped: list[Error]  # why each of the others was left out

    def dataset(self, inputs: Inputs, seed: int = 0) -> Dataset:
        random = np.random.default_rng(seed)
        return Dataset(
            [training_windows(inputs, example.trajectory, random) for example in self.examples],
            np.array([example.rating for example in self.examples]),
            np.array([example.participant for example in self.examples]),
            np.ones(len(self.examples)),
        )


def screen_examples(inputs: Inputs, examples: Sequence[Example]) -> Screened:
    if strays := [example.rating for example in examples if not 0 <= example.rating <= 1]:
        raise Error(f"An example's rating runs from 0 to 1, but one is {strays[0]}. Scale the ratings first.")
    outlines, skipped = screen(inputs, [example.trajectory for example in examples])
    usable = [examples[index] for index in outlines]
    if len(usable) < max(2, len(examples) / 2):
        raise listing(f"Only {len(usable)} of {len(examples)} recordings can be used:", skipped)
    if len({example.rating for example in usable}) < 2:
        raise Error(
            "All the recordings have the same rating, so there is nothing to learn. Add other grades."
        )
    check_possible(size=extents(outlines.values())[0])
    return Screened(usable, list(outlines.values()), skipped)


def screen(inputs: Inputs, trajectories: Sequence[Trajectory]) -> tuple[dict[int, Outline], list[Error]]:
    """The outlines of the usable recordings, by index, and what is wrong with each of the others."""
    outlines, skipped = {}, {}
    for index, trajectory in enumerate(trajectories):
        try:
            outlines[index] = Outline(*inputs.motion(trajectory).outline())
        except Error as error:
            skipped[index] = with_loss(error, trajectory, inputs)
    if outlines:
        usual = extents(outlines.values())
        names = [tool.name for tool in inputs.tools]
        rounded = {i: Error(text) for i in outlines if (text := any_rounding(trajectories[i], names))}
        if len(rounded) < len(outlines) / 2:  # where most are, the model learns that kind of recording
            skipped |= rounded
        for index, outline in outlines.items():
            if len(trajectories[index]) < _LEAST_FRAMES:
                skipped[index] = Error("It has too few frames.")
            elif outline.size < _AT_REST:
                skipped[index] = Error("The tool hardly moved.")
            elif odd := other_units(*extents([outline]) / usual):
                skipped[index] = odd
    errors = [skipped[i].about(trajectories[i].source or f"recording {i + 1}") for i in sorted(skipped)]
    return {index: outline for index, outline in outlines.items() if index not in skipped}, errors


def extents(outlines: Iterable[Outline]) -> Float64:
    """The median size, step between frames and duration."""
    return np.asarray(
        np.median([(each.size, each.mean_interval, each.duration) for each in outlines], axis=0)
    )


def training_windows(inputs: Inputs, trajectory: Trajectory, random: np.random.Generator) -> Float32:
    """A recording's windows. The stroke view has only one, so those of some retakes follow it."""
    windows = [inputs.motion(trajectory).windows(int(random.integers(2**32)))]
    for _ in range(_RETAKES if inputs.view == STROKE else 0):
        with suppress(Refused):  # where trimming leaves too little that was tracked
            windows.append(inputs.motion(retake(trajectory, random)).windows(0))
    return np.concatenate(windows)
