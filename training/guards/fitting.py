"""A model's guards, from its training recordings and from altered takes of them."""

import copy
from collections.abc import Callable, Sequence

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.model import codec
from surgsdk.model.file import Guards
from surgsdk.model.inputs import Inputs
from surgsdk.model.layers import Network
from surgsdk.training.data.retakes import clumsier, decoy
from surgsdk.training.data.screening import Outline, screen
from surgsdk.training.guards.traits import familiar_range, random_border
from surgsdk.trajectory import Trajectory

_MOST_FOLDS = 10
_CLUMSY_TAKES = 150
_DECOYS = 300
_ROUNDED_TAKES = 25
_HARMLESS_SHIFT = 0.05  # points
_USUAL_PAUSE_QUANTILE = 0.95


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
    duration, interval, pause, size, traits = (np.array(column) for column in zip(*outlines, strict=True))
    folds = np.unique(participants, return_inverse=True)[1] % _MOST_FOLDS
    random = np.random.default_rng(0)

    def chosen(count: int) -> Sequence[int]:
        return list(np.resize(random.permutation(len(trajectories)), count))

    def traits_of(count: int, take: Callable[[int], Trajectory]) -> Float64:
        found = [outline for i in chosen(count) for outline in screen(inputs, [take(i)])[0].values()]
        return np.reshape([outline.traits for outline in found], (-1, traits.shape[1]))

    clumsy = traits_of(_CLUMSY_TAKES, lambda i: clumsier(trajectories[i], size[i], random))
    decoys = traits_of(_DECOYS, lambda i: decoy(trajectories[i], random))
    low, high, gain = familiar_range(traits, folds, clumsy)
    slopes, limit = random_border(traits, folds, clumsy, decoys)
    sample = [trajectories[i] for i in chosen(min(_ROUNDED_TAKES, len(trajectories)))]
    # One recording's dropout must not make every later one pass for a rest.
    usual_pause = np.quantile(pause, _USUAL_PAUSE_QUANTILE, method="lower")
    return Guards(
        shortest=float(duration.min() / 4),
        longest=float(duration.max() * 50),
        longest_interval=float(max(interval.max() * 3, 1 / 15)),
        longest_pause=float(min(pause.max() * 2, usual_pause * 8)),
        smallest=float(size.min() / 10),
        largest=float(size.max() * 5),
        coarsest_rounding=_harmless_rounding(inputs, network, sample),
        random_limit=limit,
        trait_low=low.astype(np.float32),
        trait_high=high.astype(np.float32),
        trait_gain=gain.astype(np.float32),
        random_slopes=slopes.astype(np.float32),
    )


def _harmless_rounding(inputs: Inputs, network: Network, trajectories: Sequence[Trajectory]) -> float:
    """The coarsest step that hardly moves a typical score. Recordings that came rounded lose nothing by it."""
    predict = _runtime.Network(codec.encode(network)).predict

    def score(trajectory: Trajectory) -> float:
        return _runtime.summarise(*predict(inputs.motion(trajectory).windows(0)))[0]

    def shift(trajectory: Trajectory, step: float) -> float:
        rounded = copy.copy(trajectory)
        with np.errstate(all="ignore"):  # lost poses may hold anything
            rounded.position = np.round(trajectory.position / step) * step
        try:
            return abs(score(rounded) - score(trajectory))
        except Error:
            return np.inf

    harmless = 0.0
    for step in sorted(_runtime.ROUNDING_STEPS):
        if np.median([shift(trajectory, step) for trajectory in trajectories]) > _HARMLESS_SHIFT:
            break
        harmless = step
    return harmless
