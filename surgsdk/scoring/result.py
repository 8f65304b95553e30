"""What scoring returns."""

from typing import NamedTuple

from surgsdk.arrays import Float32


class Result(NamedTuple):
    score: float  # 0 to 10
    interval: tuple[float, float]  # 90%
    probabilities: Float32  # of each class, worst first: the mean over passes and windows
    variance: Float32  # of each probability over the passes, averaged over windows
    entropy: float  # of the probabilities, in nats
    uncertainty: float  # -sum(v log v) over the variances
    window_scores: Float32
    calibrated: bool  # False if the interval is a cautious width, not a measured one
