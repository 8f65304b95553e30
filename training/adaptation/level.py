"""A group's mean rating, from its measures alone, when they may also have met another device or task."""

import numpy as np

from surgsdk.arrays import Float64, Int64

_CHANCE = 0.05  # how far a group's mean measures stray by chance, as a share of one recording's covariance
_SHRINKAGE = 0.3
_DISTRUST = 3  # of a measure, for each unit of its squared move that skill does not explain
_REWEIGHTINGS = 6


def level_of(source: Float64, ratings: Float64, people: Int64, target: Float64, by_size: Float64) -> float:
    """By how far the target's standardised measures have moved in the way that skill moves the source's.

    It is a robust regression: a measure counts for less if it has moved in some other way, or as far as the
    motion's size alone would move it, which `by_size` gives. A change of level that is within its own error, or
    within the one that a single person of the source gives, is not believed.
    """
    # A magnifying tracker moves a measure by all of `by_size`, and a larger task may not move it at all.
    differences, moved = ratings - ratings.mean(), target.mean(0) - source.mean(0) - by_size / 2
    per_rating = differences @ source / (differences @ differences)
    residuals = source - source.mean(0) - np.outer(differences, per_rating)
    covariance = residuals.T @ residuals / len(residuals)
    chance = _CHANCE * ((1 - _SHRINKAGE) * covariance + _SHRINKAGE * np.diag(covariance.diagonal() + 1e-3))
    change = 0.0
    for _ in range(_REWEIGHTINGS):
        unexplained = np.square(moved - change * per_rating) + np.square(by_size / 2)
        votes = np.linalg.solve(chance + _DISTRUST * np.diag(unexplained), per_rating)
        variance = 1 / (votes @ per_rating + 1e-12)
        change = float(variance * votes @ moved)
    misread = np.bincount(people, variance * residuals @ votes) / np.bincount(people)
    belief = 1 - (variance + np.square(misread).mean()) / (change**2 + 1e-12)
    return float(np.clip(ratings.mean() + max(belief, 0) * change, 0, 1))
