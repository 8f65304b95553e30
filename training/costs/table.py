"""Recordings as rows of standardised measures."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from surgsdk.arrays import Bool, Float64, Int64
from surgsdk.model.economy import is_procedure
from surgsdk.model.inputs import Inputs
from surgsdk.model.traits import Role, Trait, named, traits_of
from surgsdk.training.data.dataset import Dataset

_FOLDS = 7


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
    settled_trust: Float64 | None = None  # in each measure, where these rows do not say whose they are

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
        return named(self.traits, *names, scale=scale)

    def with_role(self, role: Role) -> Int64:
        return np.flatnonzero([trait.role is role for trait in self.traits])

    @property
    def person_count(self) -> int:
        return int(self.people.max()) + 1

    @property
    def folds(self) -> Int64:
        """By person or, where there is only one, by recording."""
        return (self.people if self.person_count > 1 else np.arange(len(self.ratings))) % _FOLDS

    @cached_property
    def tracker_noise(self) -> Float64:
        """How far each measure moves with the tracker alone."""
        squares = np.square(self.retakes - self.values[self.retaken])
        return np.asarray(np.sqrt(squares.sum(0) / max(len(squares), 1)))

    @property
    def is_procedure(self) -> bool:
        return is_procedure(self.traits, self.values / self.inputs.gain + self.inputs.mean)
