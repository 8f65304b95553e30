"""Stretches of time in which something holds."""

import numpy as np

from surgsdk.arrays import Bool, Float64

type Span = tuple[float, float]

_LONGEST_GAP = 0.5  # seconds without a pose, beyond which nothing is said of the motion


def runs(flags: Bool) -> list[slice]:
    """Each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def gaps(time: Float64, tracked: Bool) -> list[Span]:
    """When a tool went unseen, in seconds from the first frame."""
    seen = np.concatenate([time[:1], time[tracked], time[-1:]]) - time[0]
    return [(float(seen[i]), float(seen[i + 1])) for i in np.flatnonzero(np.diff(seen) > _LONGEST_GAP)]


def overlaps(span: Span, others: list[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
