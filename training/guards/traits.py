"""Which traits are familiar: those within the training recordings' range, and unlike random motion's."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from surgsdk.arrays import Float64, Int64

# Traits are logarithms. A step beyond their range is their standard deviation, kept within these bounds.
_TRAIT_SCALES = (0.07, 0.35)
_LEAST_THRESHOLD = 4.0
_QUANTILE = 0.985
_FEW = 40  # recordings, which show too little of how a task can be done
_ALLOWANCE = 1.3
_RANDOM_QUANTILE = 0.995
_DOUBT = 50  # in log odds, for one recording; it is shared among all that there are


def familiar_range(traits: Float64, folds: Int64, clumsy: Float64) -> tuple[Float64, Float64, Float64]:
    """Lows, highs and gains. How far outside a recording may lie is set by how far people left out do."""
    low, high, scale = _bounds(traits)
    if len(clumsy):
        wider_low, wider_high, _ = _bounds(clumsy)
        low, high = np.minimum(low, wider_low), np.maximum(high, wider_high)
    novelty = np.zeros(len(traits))
    for fold in np.unique(folds):
        fold_low, fold_high, fold_scale = _bounds(traits[folds != fold])
        unseen = traits[folds == fold]
        novelty[folds == fold] = np.square((unseen - unseen.clip(fold_low, fold_high)) / fold_scale).sum(1)
    threshold = max(_LEAST_THRESHOLD, _ALLOWANCE * float(np.quantile(novelty, _QUANTILE)))
    gain = 1 / scale / np.sqrt(threshold * (1 + _FEW / len(traits)))
    # A model never refuses what it learnt from.
    strays = traits[np.square((traits - traits.clip(low, high)) * gain).sum(1) > 0.9]
    return np.min([low, *strays], axis=0), np.max([high, *strays], axis=0), gain


def random_border(traits: Float64, folds: Int64, clumsy: Float64, decoys: Float64) -> tuple[Float64, float]:
    """Slopes, and the limit on their sum with the traits, above which motion is more like the decoys.

    The range of several drills is wide enough to hold random motion, whose traits only go together oddly.
    """
    if not len(decoys):
        return np.zeros(traits.shape[1]), 0.0
    odds = np.zeros(len(traits))
    for fold in np.unique(folds):
        slopes, intercept = _logistic(np.vstack([traits[folds != fold], clumsy]), decoys)
        odds[folds == fold] = traits[folds == fold] @ slopes + intercept
    slopes, intercept = _logistic(np.vstack([traits, clumsy]), decoys)
    limit = max(0.0, float(np.quantile(odds, _RANDOM_QUANTILE))) + _DOUBT / len(traits) - intercept
    return slopes, max(limit, float(np.max(traits @ slopes)) + 0.1)


def _bounds(traits: Float64) -> tuple[Float64, Float64, Float64]:
    low, high, lower, upper = np.quantile(traits, [0.02, 0.98, 0.1, 0.9], axis=0)
    return low, high, ((upper - lower) / 2.5).clip(*_TRAIT_SCALES)


def _logistic(real: Float64, decoys: Float64) -> tuple[Float64, float]:
    """The slopes and the intercept of the log odds of being a decoy."""
    both = np.vstack([real, decoys], dtype=np.float64)
    mean, scale = both.mean(0), both.std(0) + _TRAIT_SCALES[0]
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        (both - mean) / scale, np.arange(len(both)) >= len(real)
    )
    slopes = fitted.coef_[0] / scale
    return slopes, float(fitted.intercept_[0] - mean @ slopes)
