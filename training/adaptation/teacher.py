"""A second opinion on the target, which owes nothing to the model that is being adapted.

A model that labels the target itself learns its own mistakes. The teacher is a ridge regression on random
convolutions that mix all the channels of the stroke view, so that a change in any one hardly moves it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from surgsdk.arrays import Float32, Float64
from surgsdk.model.inputs import STROKE, Inputs
from surgsdk.training.adaptation.convolutions import KERNELS, draw, features
from surgsdk.training.data.alignment import aligned, normalised
from surgsdk.training.data.planning import raw, standardised
from surgsdk.trajectory import Trajectory

_STEPS = 32
_DRAWS = 2
_PENALTY = 0.003  # as a share of the features' total variance
_CHANCE = 0.05  # how far a group's mean features stray by chance, as a share of one recording's covariance
_SHRINKAGE = 0.3
_REWEIGHTINGS = 6
_DOUBT = 0.5


@dataclass(frozen=True)
class Opinion:
    level: float  # the target's mean rating, from 0 to 1
    ratings: Float64  # of each of its recordings


def consult(
    inputs: Inputs, source: Sequence[Trajectory], ratings: Float64, target: Sequence[Trajectory], seed: int
) -> Opinion:
    """Only the tools and extra channels of `inputs` count."""
    inputs = replace(raw(inputs), view=STROKE, rate=Inputs.rate, steps=_STEPS)
    rated, unrated = ([inputs.motion(each).windows(0) for each in group] for group in (source, target))
    inputs = standardised(inputs, rated)
    known = normalised(inputs, rated)
    level = _level(*_features(known, normalised(inputs, unrated), seed), ratings)
    shifted = normalised(aligned(inputs, rated, ratings, unrated, level), unrated)
    x, unknown = _features(known, shifted, seed)
    covariance = x.T @ x / len(x) + _PENALTY * x.shape[1] * np.eye(x.shape[1])
    slopes = np.linalg.solve(covariance, x.T @ ratings / len(x))
    return Opinion(level, np.clip(ratings.mean() + unknown @ slopes, 0, 1))


def _features(source: Float32, target: Float32, seed: int) -> tuple[Float64, Float64]:
    """Centred on the source, and scaled over both, so that one that differs between them counts for less."""
    both, random = np.concatenate([source, target]), np.random.default_rng(seed)
    one_family = dict.fromkeys(KERNELS, 0) | {"path": both.shape[2]}
    values = features([conv for _ in range(_DRAWS) for conv in draw(one_family, both, random)], both)
    values = (values - values[: len(source)].mean(0)) / (values.std(0) + 1e-3)
    return values[: len(source)], values[len(source) :]


def _level(source: Float64, target: Float64, ratings: Float64) -> float:
    """The target's mean rating, judged by how far its features have moved in the way that skill moves them.

    It is a robust regression: a feature that has moved in some other way has met the new device or task, and
    counts for less. The more of them have, the less a small difference from the source's level is believed.
    """
    scale = source.std(0) + 1e-3
    moved, differences = target.mean(0) / scale, ratings - ratings.mean()
    per_rating = differences @ source / scale / (differences @ differences)
    residuals = source / scale - np.outer(differences, per_rating)
    covariance = residuals.T @ residuals / len(residuals)
    chance = _CHANCE * ((1 - _SHRINKAGE) * covariance + _SHRINKAGE * np.diag(covariance.diagonal() + 1e-3))
    change = 0.0
    for _ in range(_REWEIGHTINGS):
        unexplained = np.square(moved - change * per_rating)
        votes = np.linalg.solve(chance + np.diag(unexplained), per_rating)
        votes /= votes @ per_rating + 1e-12
        change = float(votes @ moved)
    doubt = _DOUBT * unexplained.mean() * (votes @ covariance @ votes)
    return float(np.clip(ratings.mean() + change**3 / (change**2 + doubt + 1e-12), 0, 1))
