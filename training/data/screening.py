"""Which recordings a model can learn from, and their windows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from surgsdk.arrays import Float32, Float64
from surgsdk.errors import Error, Refused, listing
from surgsdk.model.inputs import MEASURES, STROKE, Inputs
from surgsdk.model.traits import Outline, outline_of
from surgsdk.motion.rounding import any_rounding
from surgsdk.motion.units import check_possible, other_units
from surgsdk.scoring.diagnosis import with_loss
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.data.planning import raw
from surgsdk.training.data.retakes import other_trackers, retake, sample_of
from surgsdk.training.examples import Example
from surgsdk.trajectory import Trajectory

_AT_REST = 2e-4
_LEAST_FRAMES = 4
_RETAKES = 6
_RETRACKED = 40  # recordings
_LONGEST_BRIDGE = 2.0  # seconds
_USUAL_PAUSE_QUANTILE = 0.95


@dataclass(frozen=True)
class Screened:
    """The examples that a model with these inputs can learn from."""

    examples: list[Example]
    outlines: list[Outline]
    skipped: list[Error]  # why each of the others was left out

    def raw_windows(self, inputs: Inputs) -> list[Float32]:
        """Before any standardising."""
        if inputs.view == MEASURES:
            return [outline.traits[None, None] for outline in self.outlines]
        return [raw(inputs).motion(example.trajectory).windows(0) for example in self.examples]

    def dataset(self, inputs: Inputs, seed: int = 0) -> Dataset:
        random = np.random.default_rng(seed)
        windows = [training_windows(inputs, example.trajectory, random) for example in self.examples]
        if inputs.view == MEASURES:
            for index in set(sample_of(self.outlines, _RETRACKED, random)):
                takes = other_trackers(self.examples[index].trajectory, self.outlines[index].size, random)
                windows[index] = np.concatenate([windows[index], *_windows_of(inputs, takes)])
        return Dataset(
            windows,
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


def screen_unrated(inputs: Inputs, trajectories: Sequence[Trajectory], fewest: int) -> Screened:
    """Nobody knows the ratings or the people, so each recording's number, from 1, stands for a person."""
    outlines, skipped = screen(inputs, trajectories)
    if len(outlines) < max(fewest, len(trajectories) / 2):
        raise listing(f"Only {len(outlines)} of {len(trajectories)} recordings can be used:", skipped)
    check_possible(size=extents(outlines.values())[0])
    examples = [Example(trajectories[index], np.nan, str(index + 1)) for index in outlines]
    return Screened(examples, list(outlines.values()), skipped)


def screen(inputs: Inputs, trajectories: Sequence[Trajectory]) -> tuple[dict[int, Outline], list[Error]]:
    """The outlines of the usable recordings, by index, and what is wrong with each of the others."""
    outlines, skipped = {}, {}
    for index, trajectory in enumerate(trajectories):
        try:
            outlines[index] = outline_of(inputs, trajectory)
        except Error as error:
            skipped[index] = with_loss(error, trajectory, inputs)
    if outlines:
        usual = extents(outlines.values())
        names = [tool.name for tool in inputs.tools]
        rounded = {i: Error(text) for i in outlines if (text := any_rounding(trajectories[i], names))}
        if len(rounded) < len(outlines) / 2:  # where most are, the model learns that kind of recording
            skipped |= rounded
        # One recording's dropout must not make every later one pass for a logger's habit.
        pauses = [outline.longest_pause for outline in outlines.values()]
        longest = max(_LONGEST_BRIDGE, 8 * np.quantile(pauses, _USUAL_PAUSE_QUANTILE, method="lower"))
        for index, outline in outlines.items():
            if len(trajectories[index]) < _LEAST_FRAMES:
                skipped[index] = Error("It has too few frames.")
            elif outline.size < _AT_REST:
                skipped[index] = Error("The tool hardly moved.")
            elif odd := other_units(*extents([outline]) / usual):
                skipped[index] = odd
            elif outline.longest_pause > longest:
                skipped[index] = Error(
                    f"Its frames stop for {outline.longest_pause:.3g} s while a tool moves on."
                )
    errors = [skipped[i].about(trajectories[i].source or f"recording {i + 1}") for i in sorted(skipped)]
    return {index: outline for index, outline in outlines.items() if index not in skipped}, errors


def extents(outlines: Iterable[Outline]) -> Float64:
    """The median size, step between frames and duration."""
    return np.asarray(
        np.median([(each.size, each.mean_interval, each.duration) for each in outlines], axis=0)
    )


def training_windows(inputs: Inputs, trajectory: Trajectory, random: np.random.Generator) -> Float32:
    """A recording's windows. The stroke view has only one, so those of some retakes follow it."""
    own = inputs.motion(trajectory).windows(int(random.integers(2**32)))
    takes = [retake(trajectory, random) for _ in range(_RETAKES if inputs.view == STROKE else 0)]
    return np.concatenate([own, *_windows_of(inputs, takes)])


def _windows_of(inputs: Inputs, takes: Iterable[Trajectory]) -> Iterator[Float32]:
    for take in takes:
        with suppress(Refused):  # where too little is left that was tracked
            yield inputs.motion(take).windows(0)
