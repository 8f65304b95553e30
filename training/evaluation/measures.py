"""Agreement between scores and ratings, both from 0 to 10, and how far it depends on who took part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from surgsdk.arrays import Float64, Int64

RESAMPLES = 1000
# Fewer people than this can all favour one method by chance more than 5% of the time.
FEWEST_TO_BE_SURE = 6


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% range over resampled participants. All are None where it is undefined."""

    value: float | None
    low: float | None
    high: float | None


class Bootstrap:
    """Resamples whole participants, since one person's recordings are not independent."""

    def __init__(self, participants: Sequence[str]) -> None:
        names, self._person = np.unique(participants, return_inverse=True)
        self.people = len(names)

    def estimate(self, figure: Callable[[Int64], float]) -> Estimate:
        """`figure` maps recordings' indices to a number. Every call draws the same resamples."""
        everyone = np.arange(len(self._person))
        value = figure(everyone)
        if np.isnan(value):
            return Estimate(None, None, None)
        random = np.random.default_rng(0)
        draws = random.multinomial(self.people, np.full(self.people, 1 / self.people), RESAMPLES)
        values = [figure(np.repeat(everyone, times[self._person])) for times in draws]
        low, high = np.nanquantile(values, [0.025, 0.975])
        return Estimate(value, float(low), float(high))

    def mean(self, values: Float64) -> Estimate:
        """Of one value per recording, leaving out NaN."""

        def figure(chosen: Int64) -> float:
            known = values[chosen][~np.isnan(values[chosen])]
            return float(known.mean()) if len(known) else np.nan

        return self.estimate(figure)

    def spearman(self, a: Float64, b: Float64) -> Estimate:
        def figure(chosen: Int64) -> float:
            if np.ptp(a[chosen]) == 0 or np.ptp(b[chosen]) == 0:
                return np.nan
            return float(np.corrcoef(rankdata(a[chosen]), rankdata(b[chosen]))[0, 1])

        return self.estimate(figure)


def nearest_class(scores: Float64, classes: int) -> Int64:
    return np.asarray(np.rint(scores / 10 * (classes - 1)), np.int64)


def classes_of_scale(rated: Float64) -> int:
    """The number of steps that the raters used, or the cutting paper's six where they used finer ones."""
    for classes in range(2, 6):
        if np.allclose(nearest_class(rated, classes) * 10 / (classes - 1), rated, atol=0.01):
            return classes
    return 6


def confusion(rated: Float64, scores: Float64, classes: int) -> Int64:
    """Counts, with a row for each rated class and a column for each scored one."""
    counts = np.zeros((classes, classes), np.int64)
    np.add.at(counts, (nearest_class(rated, classes), nearest_class(scores, classes)), 1)
    return counts
