"""Re-standardising on the target, without taking its level of skill for a change of device."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from surgsdk.arrays import Float32, Float64
from surgsdk.model.inputs import Inputs
from surgsdk.training.data.planning import standardised

_TILTS = np.linspace(-8, 8, 321)
_USUAL_CHANGE = 0.4  # what other people alone do to a channel
_LEAST_DRAWS = 1000
# With few recordings, the source's spread counts for this many more.
_PRIOR_FOR_SPREAD = 5


def aligned(
    inputs: Inputs, source: Sequence[Float32], ratings: Float64, target: Sequence[Float32], level: float
) -> Inputs:
    """Inputs that put the target's raw windows where `inputs` puts those of a source group of the same level.

    Matching the whole source would turn a class of novices into average performers.
    """
    like = standardised(inputs, [source[index] for index in peers(ratings, level)])
    return restandardised(inputs, like, target, _USUAL_CHANGE)


def restandardised(inputs: Inputs, like: Inputs, target: Sequence[Float32], usual_change: float) -> Inputs:
    """Inputs that put the target's raw windows where `inputs` puts those that `like` standardises.

    A channel that has changed by less than `usual_change` standard deviations is mostly left alone.
    """
    own, count = standardised(inputs, target), len(target)
    stretch = np.divide(own.gain, like.gain, out=np.ones_like(own.gain), where=own.gain * like.gain > 0)
    stretch **= (count - 1) / (count - 1 + _PRIOR_FOR_SPREAD)
    moved = own.mean - like.mean
    change = np.square(moved * inputs.gain).mean(0) + np.square(np.log(stretch))
    share = change / (change + usual_change**2)
    stretch **= share
    mean = like.mean + share * moved - (like.mean - inputs.mean) / stretch
    return replace(inputs, mean=mean, gain=inputs.gain * stretch)


def zoomed(inputs: Inputs, zoom: float) -> Inputs:
    """For motion this many times as large, so that a finer task is not taken for waiting."""
    resting = inputs.resting.copy()
    resting[:1] *= zoom
    return replace(inputs, resting=resting)


def peers(ratings: Float64, level: float) -> list[int]:
    """Indices, with repeats, of recordings whose mean rating is as near `level` as mild weights can bring it."""
    order = np.argsort(ratings, kind="stable")
    candidates = softmax(np.outer(_TILTS, ratings[order]), axis=1)
    weights = candidates[np.abs(candidates @ ratings[order] - level).argmin()]
    draws = max(len(ratings), _LEAST_DRAWS)
    return list(order[np.searchsorted(weights.cumsum(), (np.arange(draws) + 0.5) / draws)])
