"""Costs as a network, so that the runtime scores, samples and exports them like any other."""

from typing import cast

import numpy as np
from scipy.optimize import least_squares
from scipy.special import softmax

from surgsdk.arrays import Float64
from surgsdk.model.hinges import Costs, total
from surgsdk.model.layers import Dense, Dropout, Grid, Network
from surgsdk.training.predictions import expected_score

# Enough to show how much a score rests on a few measures, and too little to blur it.
_DROPOUT_RATE = 1 / 32
# In classes. Any sharper, and the score would climb in steps.
_LEAST_WIDTH = 0.5
_UNUSED_GRID = Grid(1, 0)


def network_of(costs: Costs, safeguards: Costs, values: Float64, error: float, classes: int) -> Network:
    """Its layers give the hinges, each measure's cost less its mean, their sum, and the classes' logits.

    The probabilities are a bell curve around the predicted rating, as wide as its error.
    """
    costs = total([costs.merged(), safeguards])
    hinges, channels = np.arange(len(costs.weights)), values.shape[1]
    excess = np.zeros((len(hinges), channels))
    excess[hinges, costs.measures] = costs.sides
    charged, of_hinge = np.unique(costs.measures, return_inverse=True)
    charges = np.zeros((len(charged), len(hinges)))
    charges[of_hinge, hinges] = costs.weights
    usual = charges @ costs.excess(values).mean(0)

    top = classes - 1
    width = max(_LEAST_WIDTH, top * error) if classes > 2 else 1.0
    slopes, intercepts = top * np.arange(classes) / width**2, -np.square(np.arange(classes) / width) / 2
    gain, offset = _undoing(costs(values), slopes, intercepts)
    level = gain * (costs.best - usual.sum()) + offset
    head = (
        _dense(excess, -costs.sides * costs.knots, relu=True),
        _dense(charges, -usual),
        Dropout(_DROPOUT_RATE),
        _dense(np.full((1, len(charged)), -gain), np.array([level])),
        _dense(slopes[:, None], intercepts),
    )
    return Network(channels, _UNUSED_GRID, (), head)


def costs_in(network: Network, safeguards: int) -> Costs:
    """Those that `network_of` was given before this many safeguards, but for their level."""
    excess, charges = cast(tuple[Dense, Dense], network.head[:2])
    sides = excess.weight.sum(1)
    parts = np.abs(excess.weight).argmax(1), sides, -excess.bias / sides, charges.weight.sum(0)
    return Costs.of(*(part[:-safeguards] for part in parts))


def _undoing(predicted: Float64, slopes: Float64, intercepts: Float64) -> tuple[float, float]:
    """The gain and offset that undo the bell curve's pull towards the middle of the scale."""
    ratings = np.r_[predicted, np.linspace(0, 1, 11)]

    def misses(line: Float64) -> Float64:
        logits = (line[0] * ratings + line[1])[:, None] * slopes + intercepts
        return np.asarray(expected_score(softmax(logits, axis=1)) / 10 - ratings.clip(0, 1))

    gain, offset = least_squares(misses, [1.0, 0.0]).x
    return float(gain), float(offset)


def _dense(weight: Float64, bias: Float64, relu: bool = False) -> Dense:
    return Dense(relu, weight.astype(np.float32), bias.astype(np.float32))
