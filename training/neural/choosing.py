"""Keeping the best epoch on validation, and still having people on whom to measure the error."""

import math
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from surgsdk.arrays import Bool, Int64
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.neural.descent import recording_losses
from surgsdk.training.neural.networks import FloatNetwork
from surgsdk.training.neural.schedule import Schedule

_FOLDS = 3


@dataclass
class Choice:
    """The network as it was when some of the validation recordings had their lowest loss. With none, the last."""

    choosers: Bool
    network: FloatNetwork
    epoch: int
    loss: float = math.inf


class EpochChoices:
    """One by all of the validation people, to keep. For each fold of them, one by the rest, to score it with."""

    def __init__(self, network: FloatNetwork, validation: Dataset, schedule: Schedule) -> None:
        self._network, self._validation, self._schedule = network, validation, schedule
        everyone = np.full(len(validation), schedule.published)
        self.kept = Choice(everyone, network, schedule.epochs)
        folds = folds_by_person(validation)
        self.by_others = [
            (folds == fold, Choice(everyone & (folds != fold), network, schedule.epochs))
            for fold in np.unique(folds)
        ]

    def consider(self, epoch: int) -> None:
        if not self.kept.choosers.any():
            return
        losses = recording_losses(self._network, self._validation, self._schedule)
        copy = deepcopy(self._network).cpu()
        for choice in self.kept, *(choice for _, choice in self.by_others):
            if choice.choosers.any() and (loss := losses[choice.choosers].sum()) < choice.loss:
                choice.network, choice.epoch, choice.loss = copy, epoch, loss


def folds_by_person(data: Dataset) -> Int64:
    return np.asarray(np.unique(data.participants, return_inverse=True)[1] % _FOLDS)
