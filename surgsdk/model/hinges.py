"""Costs that begin at a knot and grow from there. As none is negative, going further never pays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from surgsdk.arrays import Float64, Int64


@dataclass(frozen=True)
class Costs:
    """A rating, from 0 to 1, as `best` less each weight x max(0, side x (measure - knot)).

    Measures are standardised, and each array has an entry for each hinge.
    """

    measures: Int64
    sides: Float64  # 1 where more costs, and -1 where less does
    knots: Float64
    weights: Float64
    best: float = 0.0

    @classmethod
    def of(cls, measures: ArrayLike, side: ArrayLike, knots: ArrayLike, weights: ArrayLike) -> Self:
        chosen = np.asarray(measures, np.int64)
        sides, knots, weights = (np.full(len(chosen), each, np.float64) for each in (side, knots, weights))
        return cls(chosen, sides, knots, weights)

    def excess(self, values: Float64) -> Float64:
        """How far each recording lies beyond each knot."""
        beyond: Float64 = self.sides * (values[:, self.measures] - self.knots)
        return beyond.clip(0)

    def __call__(self, values: Float64) -> Float64:
        return np.asarray(self.best - self.excess(values) @ self.weights)

    def __mul__(self, gain: float) -> Costs:
        return replace(self, weights=self.weights * gain, best=self.best * gain)

    def centred(self, values: Float64, mean: float) -> Costs:
        return replace(self, best=self.best + mean - float(self(values).mean()))

    def merged(self) -> Costs:
        """The same function, with each hinge once and none that costs nothing."""
        used = self.weights > 0
        hinges, index = np.unique(
            np.c_[self.measures, self.sides, self.knots][used], axis=0, return_inverse=True
        )
        measures, sides, knots = hinges.T
        weights = np.bincount(index, self.weights[used], len(hinges)).astype(np.float64)
        return Costs(measures.astype(np.int64), sides, knots, weights, self.best)


def total(parts: Iterable[Costs]) -> Costs:
    columns = zip(
        *((each.measures, each.sides, each.knots, each.weights, [each.best]) for each in parts), strict=True
    )
    measures, sides, knots, weights, best = map(np.concatenate, columns)
    return Costs(measures, sides, knots, weights, float(best.sum()))
