"""A second opinion on the target, which owes nothing to the model that is being adapted.

A model that labels the target itself learns its own mistakes. The teacher is a kernel regression on the default
recipe's measures and on random convolutions, so that no one change of device moves it far.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from surgsdk.arrays import Bool, Float32, Float64
from surgsdk.errors import Error
from surgsdk.model.inputs import STROKE, Inputs
from surgsdk.model.traits import outline_of
from surgsdk.training.adaptation import convolutions
from surgsdk.training.adaptation.level import level_of
from surgsdk.training.costs.priors import trust
from surgsdk.training.costs.table import Table
from surgsdk.training.data.alignment import peers, zoomed
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.data.planning import plan_inputs, standardised
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.trajectory import Trajectory

_PENALTY = 0.2  # where a recording's likeness to itself is 1
_WIDTH = 3  # times the usual squared distance between two recordings, at which their likeness is 1 / e
_MOST_REMEMBERED = 2000  # recordings, since the cost grows with their cube
_RESIZED = 40  # recordings
_STRETCHES = np.geomspace(1, 8, 31)


@dataclass(frozen=True)
class Opinion:
    level: float  # the target's mean rating, from 0 to 1
    ratings: Float64  # of each of its recordings, pulled towards the source's mean as any regression's are
    # On the source's people, each left out in turn: what undoes that pull best, and the error then, in points.
    stretch: float
    error: float
    is_procedure: bool


def consult(
    inputs: Inputs, source: Sequence[Example], target: Sequence[Trajectory], zoom: float, seed: int
) -> Opinion:
    """Only the tools and extra channels of `inputs` count. The target's motion is `zoom` times the source's."""
    count = min(len(source), _MOST_REMEMBERED)
    source = [source[index] for index in np.linspace(0, len(source) - 1, count).round().astype(int)]
    rated = [example.trajectory for example in source]
    inputs = _measuring(inputs, rated)
    sides = (inputs, rated), (zoomed(inputs, zoom), target)
    measures = np.vstack([_of_each(own, group, _measures) for own, group in sides])
    windows = np.vstack([_of_each(own, group, _window) for own, group in sides])
    step = 1 + len(target) // _RESIZED
    resized = _of_each(inputs, [_resized(each, 1 / zoom) for each in target[::step]], _measures)

    inputs = standardised(inputs, list(measures[:count, None, None]))
    by_size = (measures[count::step] - resized).mean(0) * inputs.gain
    measures = (measures - inputs.mean) * inputs.gain
    ratings = np.array([example.rating for example in source])
    people = np.array([example.participant for example in source])
    table = Table.of(inputs, Dataset(list(measures[:count, None, None]), ratings, people, np.ones(count)))
    shares = trust(table)  # which leaves out what may be a person's build
    trusted = measures[:, shares > 0].astype(np.float64)
    level = level_of(trusted[:count], ratings, table.people, trusted[count:], by_size[shares > 0])

    convolved = convolutions.features(windows, len(inputs.tools), seed)
    likeness = (
        _likeness(trusted, shares[shares > 0], ratings, level) + _likeness(convolved, 1, ratings, level)
    ) / 2

    def predictions(known: Bool) -> Float64:
        middle, gram = ratings[known].mean(), likeness[:count][known][:, known]
        weights = np.linalg.solve(gram + _PENALTY * np.eye(len(gram)), ratings[known] - middle)
        return np.asarray(middle + likeness[:, known] @ weights)

    unseen = np.zeros(count)
    for fold in np.unique(table.folds):
        left_out = table.folds == fold
        unseen[left_out] = predictions(~left_out)[:count][left_out]
    errors = [np.abs(stretched(unseen, stretch, ratings) - ratings).mean() for stretch in _STRETCHES]
    stretch, predicted = float(_STRETCHES[np.argmin(errors)]), predictions(np.ones(count, bool))[count:]
    return Opinion(level, predicted, stretch, 10 * float(min(errors)), table.is_procedure)


def stretched(predicted: Float64, stretch: float, ratings: Float64) -> Float64:
    """Away from the mean of these ratings."""
    return np.asarray(np.clip(ratings.mean() + stretch * (predicted - ratings.mean()), 0, 1))


def _likeness(features: Float64, shares: Float64 | int, ratings: Float64, level: float) -> Float64:
    """Of each row to each rated one, which come first. The rest are centred on those of their own level."""
    count = len(ratings)
    if not features.size:
        return np.ones((len(features), count))
    scaled = features * shares / (features.std(0) + 1e-3)  # so that one that has moved counts for less
    scaled[count:] += scaled[peers(ratings, level)].mean(0) - scaled[count:].mean(0)
    distances = euclidean_distances(scaled, scaled[:count], squared=True)
    return np.asarray(np.exp(-distances / (_WIDTH * np.median(distances[:count]) + 1e-9)))


def _measuring(inputs: Inputs, trajectories: Sequence[Trajectory]) -> Inputs:
    """The default recipe's inputs, with only such channels as the model takes, which the target must have."""
    planned = plan_inputs(trajectories, Options())
    rests = dict(zip(planned.extras, planned.resting[1:], strict=True))
    extras = tuple(name for name in inputs.extras if name in rests)
    resting = np.array([planned.resting[0], *(rests[name] for name in extras)], np.float32)
    return replace(planned, tools=inputs.tools, extras=extras, resting=resting)


def _resized(trajectory: Trajectory, factor: float) -> Trajectory:
    resized = copy(trajectory)
    with np.errstate(all="ignore"):  # lost poses may hold anything
        resized.position = factor * trajectory.position
    return resized


def _measures(inputs: Inputs, trajectory: Trajectory) -> Float32:
    return outline_of(inputs, trajectory).traits


def _window(inputs: Inputs, trajectory: Trajectory) -> Float32:
    return np.asarray(replace(inputs, view=STROKE, steps=convolutions.STEPS).motion(trajectory).windows(0)[0])


def _of_each(
    inputs: Inputs, trajectories: Sequence[Trajectory], find: Callable[[Inputs, Trajectory], Float32]
) -> Float32:
    """A recording that the model's own view takes, but not this one, stands as the average of the others."""
    found = {}
    for index, trajectory in enumerate(trajectories):
        with suppress(Error):
            found[index] = find(inputs, trajectory)
    if not found:
        raise Error("None of the recordings has motion that can be measured.")
    average = np.mean(list(found.values()), axis=0)
    return np.array([found.get(index, average) for index in range(len(trajectories))], np.float32)
