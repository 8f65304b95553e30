"""The 90% interval, by conformal prediction on people who were left out of fitting."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from surgsdk.arrays import Float64

COVERAGE = 0.9
_LEAST_RECORDINGS = 19
_LEAST_PARTICIPANTS = 3
# Around a middling score, this covers 90% of the whole scale.
_CAUTIOUS_MARGIN = 4.5
_WIDENING = 1.5


@dataclass(frozen=True)
class Calibration:
    """The interval reaches margin + margin_per_spread * spread to each side of the score."""

    calibrated: bool
    margin: float
    margin_per_spread: float

    def widened(self) -> Calibration:
        """For motion whose errors have not been measured."""
        margin = float(np.clip(_WIDENING * self.margin, _CAUTIOUS_MARGIN, 10))
        return Calibration(False, margin, _WIDENING * self.margin_per_spread)


def calibrate(errors: Float64, spreads: Float64, participants: np.ndarray[Any, Any]) -> Calibration:
    """From unseen people's errors, in points, and the runtime's spreads for the same recordings."""
    if not len(errors):
        return Calibration(False, 0, 0).widened()
    floor = float(np.median(spreads)) + 0.01
    misses = np.abs(errors) / (floor + spreads)
    count = _effective_count(misses, participants)
    factor = float(np.quantile(misses, min(1.0, COVERAGE * (count + 1) / count), method="higher"))
    calibration = Calibration(True, min(factor * floor, 10.0), factor)
    is_enough = len(errors) >= _LEAST_RECORDINGS and len(set(participants)) >= _LEAST_PARTICIPANTS
    return calibration if is_enough else calibration.widened()


def _effective_count(misses: Float64, participants: np.ndarray[Any, Any]) -> float:
    """How many independent recordings these are worth, given that one person's misses are alike."""
    _, person, sizes = np.unique(participants, return_inverse=True, return_counts=True)
    means = np.bincount(person, misses) / sizes
    within = np.square(misses - means[person]).sum() / max(len(misses) - len(sizes), 1)
    alike = float(np.clip(1 - within / (misses.var() + 1e-12), 0, 1))
    return float(len(misses) / (1 + (np.square(sizes).sum() / len(misses) - 1) * alike))
