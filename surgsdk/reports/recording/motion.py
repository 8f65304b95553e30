"""A recording as the report shows it: filtered, timed from zero, with each moment's effect on the score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from surgsdk.arrays import Bool, Float64
from surgsdk.motion.runs import Span
from surgsdk.scoring.moments import Moment

NOTABLE_LOSS = 0.15  # points
MARKS = "ABC"


@dataclass(frozen=True)
class Stretch:
    """Neighbouring moments that lost points, and the letter that marks them on the charts."""

    mark: str
    start: float
    end: float
    contribution: float


@dataclass(frozen=True)
class Motion:
    """`position` is (M, tools, 3) at the uniform times `time`. Those and the moments' count from zero."""

    tools: tuple[str, ...]
    time: Float64
    position: Float64
    moments: Sequence[Moment]
    names: Mapping[str, str] = field(default_factory=dict)
    is_straight: bool = True  # whether the task is to follow a straight line
    gaps: Mapping[str, list[Span]] = field(default_factory=dict)  # when each tool went unseen

    def name_of(self, tool: str) -> str:
        return self.names.get(tool, tool)

    @property
    def speed(self) -> Float64:
        """(M, tools)."""
        speed: Float64 = np.linalg.norm(np.gradient(self.position, self.time, axis=0), axis=2)
        return speed

    def detour(self, frames: Bool) -> float:
        """The share by which the tools' paths over these frames exceed straight lines."""
        path = self.position[frames]
        length = np.linalg.norm(np.diff(path, axis=0), axis=2).sum()
        chord = np.linalg.norm(path[-1] - path[0], axis=1).sum()
        return float(length / chord - 1) if chord else 0.0

    def costly_stretches(self) -> list[Stretch]:
        """The runs of moments that lost most, the costliest first."""
        losses = np.array([-moment.contribution for moment in self.moments])
        found = []
        while losses.max() > 0:
            run = _around_peak(losses)
            found.append((float(losses[run].sum()), self.moments[run][0].start, self.moments[run][-1].end))
            losses[run] = 0
        found.sort(reverse=True)
        return [
            Stretch(mark, start, end, -loss)
            for mark, (loss, start, end) in zip(MARKS, found, strict=False)
            if loss >= max(NOTABLE_LOSS, found[0][0] / 3)
        ]


def _around_peak(losses: Float64) -> slice:
    """The largest loss, with the neighbours that are at least half as large."""
    peak = losses.argmax()
    small = np.flatnonzero(losses < losses[peak] / 2)
    return slice(small[small < peak].max(initial=-1) + 1, small[small > peak].min(initial=len(losses)))
