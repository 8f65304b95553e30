"""What scoring returns."""

from dataclasses import dataclass
from typing import Any, Self

from surgsdk.arrays import Float32

Scale = tuple[float, float]  # the raters' worst and best possible number


@dataclass(slots=True, eq=False)
class Result:
    """A dataclass, as an `Error` is, so that pandas makes a table of any mixture of the two."""

    score: float  # 0 to 10
    interval: tuple[float, float]  # 90%
    probabilities: Float32  # of each class, worst first: the mean over passes and windows
    variance: Float32  # of each probability over the passes, averaged over windows
    entropy: float  # of the probabilities, in nats
    uncertainty: float  # -sum(v log v) over the variances
    window_scores: Float32
    calibrated: bool  # False if the interval is a cautious width, not a measured one
    rating: float | None = None  # the score on the raters' own scale

    @classmethod
    def of(cls, found: tuple[Any, ...], scale: Scale | None) -> Self:
        """From what the runtime gives."""
        result = cls(*found)
        result.rating = rating_of(result.score, scale)
        return result


def rating_of(score: float, scale: Scale | None) -> float | None:
    return None if scale is None else scale[0] + (scale[1] - scale[0]) * score / 10
