"""Which recordings a model can learn from, and their windows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Float32
from surgsdk.errors import Error, Refused
from surgsdk.model.inputs import STROKE, Inputs
from surgsdk.motion.rounding import any_rounding
from surgsdk.scoring.diagnosis import with_loss
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.data.retakes import retake
from surgsdk.training.examples import Example
from surgsdk.trajectory import Trajectory

# Centimetres are 100 times metres, and milliseconds 1,000 times seconds. No set of one task spreads so far.
_SIZE_SPREAD = 30
_INTERVAL_SPREAD = 30
_AT_REST = 2e-4
_LEAST_FRAMES = 4
_RETAKES = 6
_LARGEST_PLAUSIBLE_SIZE = 15.0  # metres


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
    skipped: list[str]  # why each of the others was left out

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
        raise Error("\n  ".join([f"Only {len(usable)} of {len(examples)} recordings can be used:", *skipped]))
    if len({example.rating for example in usable}) < 2:
        raise Error(
            "All the recordings have the same rating, so there is nothing to learn. Add other grades."
        )
    if (size := np.median([outline.size for outline in outlines.values()])) > _LARGEST_PLAUSIBLE_SIZE:
        raise Error(f"The tools range over {size:.0f} m. If positions are not in metres, give --units.")
    return Screened(usable, list(outlines.values()), skipped)


def screen(inputs: Inputs, trajectories: Sequence[Trajectory]) -> tuple[dict[int, Outline], list[str]]:
    """The outlines of the usable recordings, by index, and a message for each of the others."""
    outlines, skipped = {}, {}
    for index, trajectory in enumerate(trajectories):
        try:
            outlines[index] = Outline(*inputs.motion(trajectory).outline())
        except Error as error:
            skipped[index] = str(with_loss(error, trajectory, inputs))
    if outlines:
        size = np.median([outline.size for outline in outlines.values()])
        interval = np.median([outline.mean_interval for outline in outlines.values()])
        duration = np.median([outline.duration for outline in outlines.values()])
        names = [tool.name for tool in inputs.tools]
        rounded = {index: text for index in outlines if (text := any_rounding(trajectories[index], names))}
        if len(rounded) < len(outlines) / 2:  # where most are, the model learns that kind of recording
            skipped |= rounded
        for index, outline in outlines.items():
            if len(trajectories[index]) < _LEAST_FRAMES:
                skipped[index] = "It has too few frames."
            elif outline.size < _AT_REST:
                skipped[index] = "The tool hardly moved."
            elif not 1 / _SIZE_SPREAD < outline.size / size < _SIZE_SPREAD:
                skipped[index] = f"It is {outline.size / size:.2g} times the usual size. Check its units."
            elif outline.mean_interval / interval > _INTERVAL_SPREAD:
                skipped[index] = "Its frames are far sparser than the others'. Check that time is in seconds."
            elif max(outline.mean_interval / interval, outline.duration / duration) < 1 / _INTERVAL_SPREAD:
                skipped[index] = "It runs far faster than the others. Check that time is in seconds."
    messages = [f"{trajectories[i].source or f'recording {i + 1}'}: {skipped[i]}" for i in sorted(skipped)]
    return {index: outline for index, outline in outlines.items() if index not in skipped}, messages


def training_windows(inputs: Inputs, trajectory: Trajectory, random: np.random.Generator) -> Float32:
    """A recording's windows. The stroke view has only one, so those of some retakes follow it."""
    windows = [inputs.motion(trajectory).windows(int(random.integers(2**32)))]
    for _ in range(_RETAKES if inputs.view == STROKE else 0):
        with suppress(Refused):  # where trimming leaves too little that was tracked
            windows.append(inputs.motion(retake(trajectory, random)).windows(0))
    return np.concatenate(windows)
