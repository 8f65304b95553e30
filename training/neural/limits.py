"""Limits on a matrix's integers (outputs, columns) that open the runtime's faster paths; see layers.py."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from surgsdk.arrays import Float32
from surgsdk.model.layers import FOURS, FOURS_LIMIT, NARROW_LIMIT, WEIGHT_LIMIT

_Integers = np.ndarray[Any, np.dtype[np.int16]]
_Bound = np.ndarray[Any, np.dtype[np.signedinteger]] | int
_Room = tuple[_Bound, _Bound]


class Limit:
    """No more than WEIGHT_LIMIT."""

    def least_scale(self, weights: Float32) -> Float32:
        """For each row, the scale at which it just fits."""
        return np.zeros(len(weights), np.float32)

    def room(self, done: _Integers, column: int) -> _Room:
        """The lowest and highest value left for this column. It, and those after it, are still zero."""
        return -WEIGHT_LIMIT, WEIGHT_LIMIT


class NarrowTaps(Limit):
    """For three taps, each a third of the columns."""

    def least_scale(self, weights: Float32) -> Float32:
        first, middle, last = np.hsplit(weights, 3)
        return np.asarray((abs(first + last) + abs(middle)).max(1) / NARROW_LIMIT, np.float32)

    def room(self, done: _Integers, column: int) -> _Room:
        inputs = done.shape[1] // 3
        if column < 2 * inputs:
            return super().room(done, column)
        first, left = done[:, column - 2 * inputs], NARROW_LIMIT - abs(done[:, column - inputs])
        return -left - first, left - first


@dataclass(frozen=True)
class Fours(Limit):
    inputs: int  # for each tap

    def least_scale(self, weights: Float32) -> Float32:
        groups = {self._group(column) for column in range(weights.shape[1])}
        sums = [(sign * weights[:, group]).clip(0).sum(1) for group in groups for sign in (1, -1)]
        return np.asarray(np.max(sums, 0) / FOURS_LIMIT, np.float32)

    def room(self, done: _Integers, column: int) -> _Room:
        group = done[:, self._group(column)]
        return -FOURS_LIMIT - group.clip(max=0).sum(1), FOURS_LIMIT - group.clip(min=0).sum(1)

    def _group(self, column: int) -> tuple[int, ...]:
        """The columns whose products are added to this one's."""
        place = column % self.inputs % 8
        first, end = column - place, (column // self.inputs + 1) * self.inputs
        return tuple(first + i for four in FOURS if place in four for i in four if first + i < end)
