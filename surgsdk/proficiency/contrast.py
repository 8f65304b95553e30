"""A pass mark by the contrasting-groups method."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

import numpy as np

from surgsdk.errors import Error

_LEAST_DEVIATION = 0.1  # points: a few people can happen to score alike
_STEPS = 2001


@dataclass(frozen=True)
class Group:
    name: str
    levels: Sequence[float]

    @property
    def curve(self) -> NormalDist:
        return NormalDist(fmean(self.levels), max(stdev(self.levels), _LEAST_DEVIATION))


@dataclass(frozen=True)
class Contrast:
    """The rates are those of setting levels alone against the mark, going by each group's normal curve."""

    novices: Group
    experts: Group
    pass_mark: float

    @property
    def false_passes(self) -> float:
        return 1 - self.novices.curve.cdf(self.pass_mark)

    @property
    def false_fails(self) -> float:
        return self.experts.curve.cdf(self.pass_mark)

    @property
    def sentences(self) -> list[str]:
        above = sum(level >= self.pass_mark for level in self.novices.levels)
        below = sum(level < self.pass_mark for level in self.experts.levels)
        return [
            f"The pass mark of {self.pass_mark:g} is what best parts {self.novices.name} "
            f"(mean {self.novices.curve.mean:.1f}) from {self.experts.name} (mean {self.experts.curve.mean:.1f}).",
            f"False passes: {self.false_passes:.0%} of {self.novices.name} are expected to reach it, "
            f"and {above} of {len(self.novices.levels)} here did.",
            f"False fails: {self.false_fails:.0%} of {self.experts.name} are expected to fall below it, "
            f"and {below} of {len(self.experts.levels)} here did.",
        ]


def contrasting_groups(novices: Group, experts: Group) -> Contrast:
    """The mark is where the groups' normal curves cross between their means."""
    for group in novices, experts:
        if len(group.levels) < 2:
            raise Error(
                f"Contrasting groups need two scored people in each, but {group.name} has {len(group.levels)}."
            )
    low, high = novices.curve, experts.curve
    if high.mean <= low.mean:
        raise Error(
            f"{experts.name} (mean {high.mean:.1f}) do not score above {novices.name} (mean {low.mean:.1f}), so "
            "there is no mark between them. Name the novices first; if you did, this model cannot tell them apart."
        )
    # The crossing has the fewest errors. So defined, it also exists where one curve lies over the other.
    marks = np.linspace(low.mean, high.mean, _STEPS)
    advantage = (
        np.log(low.stdev / high.stdev)
        + (np.square((marks - low.mean) / low.stdev) - np.square((marks - high.mean) / high.stdev)) / 2
    )
    return Contrast(novices, experts, round(float(marks[np.abs(advantage).argmin()]), 2))
