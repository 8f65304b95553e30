"""Ridge regression, with its penalty and its blend chosen on people left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from surgsdk.arrays import Bool, Float64, Int64

_PENALTIES = 10.0 ** np.arange(-4.5, 0.1, 0.5)
_UNSEEN_JITTER = 0.1  # new recordings' takes also differ in ways that these few do not


@dataclass(frozen=True)
class Problem:
    features: Float64  # (n, features)
    jitter: Float64  # (m, features): how they differ between two takes of one motion
    weights: Float64  # (n,)
    folds: Int64  # (n,)
    steadiness: float = 50  # how much more such a difference costs than an error of the same size


@dataclass(frozen=True)
class Line:
    """A linear function of the features, and what it says of each recording when fitted without its fold."""

    slopes: Float64
    intercept: float
    unseen: Float64

    def __add__(self, other: Line) -> Line:
        return Line(self.slopes + other.slopes, self.intercept + other.intercept, self.unseen + other.unseen)

    def mapped(self, gain: float, offset: float = 0.0) -> Line:
        return Line(gain * self.slopes, gain * self.intercept + offset, gain * self.unseen + offset)


def ridge(problem: Problem, targets: Float64, shares: Float64) -> Line:
    """Each feature is scaled to have its share of a total variance of one."""
    used = shares > 0
    scale = np.sqrt(shares[used]) / np.maximum(problem.features[:, used].std(0), 1 / 32)
    table = np.c_[problem.features[:, used] * scale, targets, np.ones(len(targets))]
    jitter = problem.jitter[:, used] * scale
    steadying = problem.steadiness * jitter.T @ jitter / max(len(jitter), 1)
    steadying += _UNSEEN_JITTER * np.diag(steadying.diagonal())

    def moments(rows: slice | Bool) -> Float64:
        weighted: Float64 = table[rows] * np.sqrt(problem.weights[rows, None])
        return np.asarray(weighted.T @ weighted)

    whole = moments(slice(None))
    unseen = np.empty((len(targets), len(_PENALTIES)))
    for fold in np.unique(problem.folds):
        held_out = problem.folds == fold
        slopes, intercepts = _solve(whole - moments(held_out), steadying)
        unseen[held_out] = table[held_out, :-2] @ slopes + intercepts
    best = int(np.argmin(problem.weights @ np.square(unseen - targets[:, None])))
    slopes, intercepts = _solve(whole, steadying)
    unscaled = np.zeros(len(shares))
    unscaled[used] = scale * slopes[:, best]
    return Line(unscaled, float(intercepts[best]), unseen[:, best])


def blend(lines: Sequence[Line], targets: Float64, weights: Float64) -> Line:
    """The mixture with the least squared error on unseen people."""
    errors = np.array([line.unseen - targets for line in lines]) * np.sqrt(weights / weights.sum())
    # With the last row, the solution is in proportion to the best shares that sum to one.
    shares = nnls(np.r_[errors.T, np.ones((1, len(lines)))], np.r_[np.zeros(len(targets)), 1.0])[0]
    first, *rest = (line.mapped(share / shares.sum()) for line, share in zip(lines, shares, strict=True))
    return sum(rest, first)


def _solve(moments: Float64, steadying: Float64) -> tuple[Float64, Float64]:
    """Slopes and intercepts at every penalty, from the second moments of (features, target, 1)."""
    means = moments[-1, :-1] / moments[-1, -1]
    covariance = moments[:-1, :-1] / moments[-1, -1] - np.outer(means, means)
    values, vectors = np.linalg.eigh(covariance[:-1, :-1] + steadying)
    slopes = vectors @ ((vectors.T @ covariance[:-1, -1])[:, None] / (values[:, None] + _PENALTIES))
    return slopes, means[-1] - means[:-1] @ slopes
