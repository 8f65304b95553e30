"""The motion on which a model's interval was measured. Beyond it, a result is wider and not calibrated."""

from collections.abc import Sequence

import numpy as np

from surgsdk.arrays import Float64, Int64
from surgsdk.model.file import Experience
from surgsdk.model.traits import Role, Trait

UNBOUNDED = 1e30

_LEAST_SPREAD = 0.03  # most traits are logarithms
_QUANTILE = 0.96  # of people left out, who stay calibrated
_LEAST_ROOM = 2.0  # standard deviations beyond the range
_QUIETER = np.log(1.7)  # than any tracker seen: the poses were smoothed, and tremor with them
_RECORDINGS_FOR_A_TRAIT = 0.5  # with fewer, its ties to the others are mostly chance


def fit_experience(kinds: Sequence[Trait], traits: Float64, retakes: Float64, folds: Int64) -> Experience:
    """From the traits of recordings, and of retakes through other trackers."""
    is_noise = np.array([kind.name == "noise" for kind in kinds])
    is_fault = np.array([kind.role is Role.FAULT for kind in kinds])
    both = np.vstack([traits, retakes])
    weight = ~is_noise / np.maximum(both.std(0), _LEAST_SPREAD)

    def bounds(rows: Float64) -> tuple[Float64, Float64]:
        return np.where(is_fault, -UNBOUNDED, rows.min(0)), np.where(is_noise, UNBOUNDED, rows.max(0))

    def whitening(rows: Float64) -> Float64:
        scaled = (rows - rows.mean(0)) * weight
        doubt = np.clip(_RECORDINGS_FOR_A_TRAIT * len(weight) / len(traits), 0.1, 1)
        covariance = scaled.T @ scaled / len(rows) + doubt * np.eye(len(weight))
        return np.asarray(np.linalg.inv(np.linalg.cholesky(covariance)) * weight)

    outside, distance = np.zeros((2, len(traits)))
    for fold in np.unique(folds):
        known, unseen = traits[folds != fold], traits[folds == fold]
        outside[folds == fold] = np.linalg.norm((unseen - unseen.clip(*bounds(known))) * weight, axis=1)
        distance[folds == fold] = np.linalg.norm((unseen - known.mean(0)) @ whitening(known).T, axis=1)
    room = max(_LEAST_ROOM, float(np.quantile(outside, _QUANTILE)))
    limit = max(_LEAST_ROOM, float(np.quantile(distance, _QUANTILE)))
    low, high = bounds(both)
    low[is_noise] = traits[:, is_noise].min(0)
    gain = np.where(is_noise, 1 / _QUIETER / np.sqrt(is_noise.sum() or 1), weight / room)
    parts = low, high, gain, traits.mean(0), whitening(both) / limit
    return Experience(*(part.astype(np.float32) for part in parts))
