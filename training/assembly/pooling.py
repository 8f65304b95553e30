"""How much of a score's error belongs to the person, measured on people who were left out of fitting."""

from typing import Any

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.model.file import Pooling
from surgsdk.training.assembly.calibration import COVERAGE

_NINETY_PERCENT = 1.645  # standard deviations
_LEAST_PARTICIPANTS = 5
_LEAST_REPEATS = 10  # recordings beyond each person's first
# Of the people's mean squared error. By chance, their attempts' scatter can seem to explain all of it.
_LEAST_LASTING_SHARE = 0.25


def calibrate_pooling(scores: Float64, rated: Float64, participants: np.ndarray[Any, Any]) -> Pooling | None:
    """From unseen people's scores and ratings, in points. None where they cannot tell the two errors apart."""
    _, person, sizes = np.unique(participants, return_inverse=True, return_counts=True)
    repeats = len(scores) - len(sizes)
    if len(sizes) < _LEAST_PARTICIPANTS or repeats < _LEAST_REPEATS:
        return None

    def means(values: Float64) -> Float64:
        return np.asarray(np.bincount(person, values) / sizes)

    def scatter(values: Float64) -> float:
        return float(np.square(values - means(values)[person]).sum() / repeats)

    errors = scores - rated
    # Squares about zero, since a bias that all new people share lasts too.
    squares, noise = np.square(means(errors)), scatter(errors) / sizes
    # From a few people, the normal curve misses a long tail, and the conformal rank hangs on one person.
    normal = (squares - noise).mean()
    ranked = np.quantile(squares / _NINETY_PERCENT**2 - noise, COVERAGE, method="weibull")
    lasting = float(np.maximum([normal, ranked], _LEAST_LASTING_SHARE * squares.mean()).mean())
    # The larger serves both for the mean rating of the attempts pooled, and for that of the person at large.
    fading = max(scatter(errors), scatter(scores))
    return Pooling(*(min(_NINETY_PERCENT * variance**0.5, 10.0) for variance in (lasting, fading)))
