"""A model's guards, from its training recordings and from altered takes of them."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64, Int64
from surgsdk.errors import Error
from surgsdk.model import codec
from surgsdk.model.file import Guards
from surgsdk.model.inputs import MEASURES, Inputs
from surgsdk.model.layers import Network
from surgsdk.model.traits import Outline, outline_of, traits_of
from surgsdk.training.data.retakes import clumsier, decoy, sample_of
from surgsdk.training.guards.experience import UNBOUNDED
from surgsdk.training.guards.traits import familiar_range, random_border
from surgsdk.trajectory import Trajectory

_MOST_FOLDS = 10
_CLUMSY_TAKES = 150
_DECOYS = 300
_ROUNDED_TAKES = 25
_LEAST_STEPS = 5  # of rounding, in the motion's size
_HARMLESS_SHIFT = 0.05  # points
_MILLIMETRE = min(_runtime.ROUNDING_STEPS)  # which the measures allow for, as they do for jitter
# However much or little there is of these, it is the same task: they lower the score, or tell of the tracker.
_NEVER_REFUSED = {
    "tremor",
    "wobble",
    "rotation",
    "swerve",
    "unevenness",
    "idle",
    "hesitation",
    "longest_rest",
    "noise",
    "curvature",
    "cornering",
    "sharpness",
    "spacing",
    "offset",
    "plunge",
    "uncut",
    "overshoot",
    "backtracking",
    "lean",
}


def fit_guards(
    inputs: Inputs,
    network: Network,
    trajectories: Sequence[Trajectory],
    outlines: Sequence[Outline],
    participants: Sequence[str],
) -> Guards:
    """Limits that let through new people doing the same task, even if more clumsily than anyone rated.

    The first outlines are those of the trajectories. Any more only widen the limits.
    """
    duration, interval, pause, size, _, traits = (np.array(column) for column in zip(*outlines, strict=True))
    folds = folds_of(participants)
    random = np.random.default_rng(0)
    kinds = traits_of(inputs)
    telling = np.array([trait.name not in _NEVER_REFUSED or inputs.view != MEASURES for trait in kinds])

    def chosen(count: int) -> Int64:
        return sample_of(outlines[: len(trajectories)], count, random)

    def taken(count: int, take: Callable[[int], Trajectory]) -> Float64:
        found = []
        for index in chosen(count):
            with suppress(Error):
                found.append(outline_of(inputs, take(index)).traits[telling])
        return np.reshape(found, (-1, telling.sum()))

    clumsy = taken(_CLUMSY_TAKES, lambda i: clumsier(trajectories[i], size[i], random))
    decoys = taken(_DECOYS, lambda i: decoy(trajectories[i], random))
    low, high, gain, slopes = np.outer([-UNBOUNDED, UNBOUNDED, 0, 0], np.ones(len(telling)))
    low[telling], high[telling], gain[telling] = familiar_range(traits[:, telling], folds, clumsy)
    gain[[trait.name == "coordination" for trait in kinds]] = 0  # a novice has none, where experts have much
    slopes[telling], limit = random_border(traits[:, telling], folds, clumsy, decoys)
    sample = [trajectories[i] for i in set(chosen(_ROUNDED_TAKES))]
    own_rounding = max(outline.rounding for outline in outlines)
    return Guards(
        shortest=float(duration.min() / 4),
        longest=float(duration.max() * 50),
        longest_interval=float(max(interval.max() * 3, 1 / 15)),
        longest_pause=float(pause.max() * 2),
        smallest=float(size.min() / 10),
        largest=float(size.max() * 5),
        coarsest_rounding=max(
            own_rounding, _harmless_rounding(inputs, network, sample, float(np.median(size)))
        ),
        random_limit=limit,
        trait_low=low.astype(np.float32),
        trait_high=high.astype(np.float32),
        trait_gain=gain.astype(np.float32),
        random_slopes=slopes.astype(np.float32),
    )


def folds_of(participants: Sequence[str]) -> Int64:
    """By person or, where there is only one, by recording."""
    people = np.unique(participants, return_inverse=True)[1]
    return (people if people.any() else np.arange(len(people))) % _MOST_FOLDS


def _harmless_rounding(
    inputs: Inputs, network: Network, trajectories: Sequence[Trajectory], size: float
) -> float:
    """The coarsest step that is small beside the motion, and hardly moves a typical score."""
    predict = _runtime.Network(codec.encode(network)).predict

    def score(trajectory: Trajectory) -> float:
        return _runtime.summarise(*predict(inputs.motion(trajectory).windows(0)))[0]

    def rounded_score(trajectory: Trajectory, step: float) -> float:
        rounded = copy.copy(trajectory)
        with np.errstate(all="ignore"):  # lost poses may hold anything
            rounded.position = np.round(trajectory.position / step) * step
        try:
            return score(rounded)
        except Error:
            return np.inf

    scores = np.array([score(trajectory) for trajectory in trajectories])
    harmless = 0.0
    for step in sorted(_runtime.ROUNDING_STEPS):
        shifts = np.abs([rounded_score(trajectory, step) for trajectory in trajectories] - scores)
        is_allowed_for = inputs.view == MEASURES and step <= _MILLIMETRE
        if step > size / _LEAST_STEPS or not (is_allowed_for or np.median(shifts) <= _HARMLESS_SHIFT):
            break
        harmless = step
    return harmless
