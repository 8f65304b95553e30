"""Recordings as rows of standardised measures."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from surgsdk.arrays import Bool, Float64, Int64
from surgsdk.model.inputs import Inputs
from surgsdk.model.traits import Role, Trait, traits_of
from surgsdk.training.data.dataset import Dataset

# In radians. A stroke or a kick turns through about 3, a traced star 16, and a surgical task over 50.
_LEAST_PROCEDURE_TURNING = 30


@dataclass(frozen=True)
class Table:
    inputs: Inputs
    traits: list[Trait]
    values: Float64  # (recordings, measures)
    ratings: Float64
    weights: Float64
    people: Int64
    # The same motions through other trackers, and the row of each.
    retakes: Float64
    retaken: Int64

    @classmethod
    def of(cls, inputs: Inputs, data: Dataset) -> Self:
        """A recording's first window is the recording itself, and any others are retakes."""
        return cls(
            inputs,
            traits_of(inputs),
            np.array([windows[0, 0] for windows in data.windows], np.float64),
            data.ratings,
            data.weights,
            np.unique(data.participants, return_inverse=True)[1],
            np.concatenate([windows[1:, 0] for windows in data.windows], dtype=np.float64),
            np.repeat(np.arange(len(data)), [len(windows) - 1 for windows in data.windows]),
        )

    def where(self, chosen: Bool) -> Table:
        kept = chosen[self.retaken]
        return replace(
            self,
            values=self.values[chosen],
            ratings=self.ratings[chosen],
            weights=self.weights[chosen],
            people=np.unique(self.people[chosen], return_inverse=True)[1],
            retakes=self.retakes[kept],
            retaken=(np.cumsum(chosen) - 1)[self.retaken[kept]],
        )

    def named(self, *names: str, scale: int | None = None) -> Int64:
        return np.flatnonzero([each.name in names and scale in (None, each.scale) for each in self.traits])

    def with_role(self, role: Role) -> Int64:
        return np.flatnonzero([trait.role is role for trait in self.traits])

    @property
    def person_count(self) -> int:
        return int(self.people.max()) + 1

    @cached_property
    def tracker_noise(self) -> Float64:
        """How far each measure moves with the tracker alone."""
        squares = np.square(self.retakes - self.values[self.retaken])
        return np.asarray(np.sqrt(squares.sum(0) / max(len(squares), 1)))

    @property
    def is_procedure(self) -> bool:
        """Whether the action is many movements, of which the order is free, and not one stroke."""
        turning = self.named("turning", scale=1)
        logarithms = self.values[:, turning] / self.inputs.gain[turning] + self.inputs.mean[0, turning]
        return bool(np.median(logarithms.mean(1)) > np.log(_LEAST_PROCEDURE_TURNING))
