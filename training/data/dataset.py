"""What goes into a model family's `fit`, and what comes out."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from surgsdk.arrays import Bool, Float32, Float64
from surgsdk.model import layers


@dataclass(frozen=True)
class Dataset:
    """Rated recordings as a network sees them. Each field has one entry for each recording."""

    windows: list[Float32]  # (K, steps, channels), normalised
    ratings: Float64  # from 0 to 1
    participants: np.ndarray[Any, np.dtype[np.str_]]
    weights: Float64  # how much each counts in the loss

    def __len__(self) -> int:
        return len(self.windows)

    def where(self, chosen: Bool) -> Dataset:
        windows = [self.windows[index] for index in np.flatnonzero(chosen)]
        return Dataset(windows, self.ratings[chosen], self.participants[chosen], self.weights[chosen])

    def __add__(self, other: Dataset) -> Dataset:
        return Dataset(
            self.windows + other.windows,
            np.concatenate([self.ratings, other.ratings]),
            np.concatenate([self.participants, other.participants]),
            np.concatenate([self.weights, other.weights]),
        )


@dataclass(frozen=True)
class Fitted:
    network: layers.Network
    weights: bytes  # what the family's `refit` starts from
    unseen_scores: Float64  # 0-10 where the recording's participant was held out of fitting; NaN elsewhere
    report: dict[str, Any]  # JSON values
