"""From a dataset to a quantised network: split, train, quantise, and measure what that cost."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np
import torch
from torch import nn

from surgsdk.arrays import Bool, Float32, Float64
from surgsdk.model import layers
from surgsdk.model.file import Model
from surgsdk.training.data.dataset import Dataset, Fitted
from surgsdk.training.neural.choosing import EpochChoices, folds_by_person
from surgsdk.training.neural.descent import descend
from surgsdk.training.neural.networks import FloatNetwork
from surgsdk.training.neural.quantising import quantise
from surgsdk.training.neural.schedule import NARROW_WIDTHS, SCHEDULES, TRANSFERS, Schedule
from surgsdk.training.options import Options
from surgsdk.training.predictions import expected_score, predict

_VALIDATION_SHARE = 0.2


def fit(data: Dataset, options: Options) -> Fitted:
    """Trains the network that `options.arch` names from nothing."""
    arch = options.arch or "cut"
    widths = options.widths or (NARROW_WIDTHS[arch] if options.recipe == "auto" else None)
    with _seeded(options.seed):
        network = FloatNetwork(arch, data.windows[0].shape[2], options.classes, widths)
        return _fit(network, data, SCHEDULES[options.recipe, arch], options, _validation(data, options.seed))


def refit(model: Model, data: Dataset, options: Options, penalty: float | None = None) -> Fitted:
    """Goes on training a model's whole network, on all of the data."""
    with _seeded(options.seed):
        network = FloatNetwork.from_bytes(model.weights)
        schedule = SCHEDULES[options.recipe, network.arch]
        schedule = schedule if penalty is None else replace(schedule, weight_decay=penalty)
        return _fit(network, data, schedule, options, np.zeros(len(data), bool))


def transfer(model: Model, data: Dataset, options: Options) -> Fitted:
    """Retrains a model's last layers on all of the data, in the way that does best on people left out.

    To test that, others are left out of the choice too.
    """
    folds = folds_by_person(data)
    every_fold = frozenset(folds.tolist())

    @cache
    def run(schedule: Schedule, known: frozenset[int]) -> Fitted:
        with _seeded(options.seed):
            network = FloatNetwork.from_bytes(model.weights)
            held_out = ~np.isin(folds, list(known))
            return _fit(network, data, schedule, options, held_out, network.first_layers())

    def error(schedule: Schedule, known: frozenset[int]) -> float:
        return sum(
            np.square(run(schedule, known - {fold}).unseen_scores - 10 * data.ratings)[folds == fold].sum()
            for fold in (known if len(known) > 1 else ())
        )

    def best(known: frozenset[int]) -> Fitted:
        return run(min(TRANSFERS, key=lambda schedule: error(schedule, known)), known)

    unseen = np.full(len(data), np.nan)
    for fold in every_fold if folds.any() else ():
        unseen[folds == fold] = best(every_fold - {fold}).unseen_scores[folds == fold]
    return replace(best(every_fold), unseen_scores=unseen)


def int8_shifts(network: FloatNetwork, quantised: layers.Network, windows: Sequence[Float32]) -> Float64:
    """How far quantising moves each recording's score, with dropout off."""
    exact = [network.infer(list(recording))[1].softmax(1).mean(0).numpy() for recording in windows]
    rounded, _ = predict(quantised, windows, passes=0)
    shifts: Float64 = abs(expected_score(rounded - np.array(exact)))
    return shifts


def _fit(
    network: FloatNetwork,
    data: Dataset,
    schedule: Schedule,
    options: Options,
    held_out: Bool,
    frozen: Sequence[nn.Module] = (),
) -> Fitted:
    training, validation = data.where(~held_out), data.where(held_out)
    windows = [window for recording in training.windows for window in recording]
    batches = math.ceil(len(windows) / schedule.batch)
    epochs = options.epochs or max(schedule.epochs, schedule.fewest_steps // batches)
    schedule = replace(schedule, epochs=epochs)
    choices = EpochChoices(network, validation, schedule)
    descend(network, training, schedule, options, frozen, choices.consider)
    integer = cache(lambda chosen: quantise(chosen, windows))
    scores = np.full(len(data), np.nan)
    for fold, choice in choices.by_others:
        probabilities, _ = predict(integer(choice.network), validation.where(fold).windows)
        scores[np.flatnonzero(held_out)[fold]] = expected_score(probabilities)
    network, quantised = choices.kept.network, integer(choices.kept.network)
    shifts = int8_shifts(network, quantised, validation.windows or training.windows)
    report = {
        "epochs": epochs,
        "kept_epoch": choices.kept.epoch,
        "widths": list(network.widths),
        "validation_participants": len(set(validation.participants)),
        "int8_shift": {"mean": float(shifts.mean()), "worst": float(shifts.max())},
    }
    return Fitted(quantised, network.to_bytes(), scores, report)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        yield


def _validation(data: Dataset, seed: int) -> Bool:
    """The recordings of a fifth of the people, drawn from every level; or none, if nobody can be spared."""
    random = np.random.default_rng(seed)
    _, person = np.unique(data.participants, return_inverse=True)
    by_level = np.argsort(np.bincount(person, data.ratings) / np.bincount(person), kind="stable")
    levels = np.array_split(by_level, math.ceil(_VALIDATION_SHARE * len(by_level)))
    held_out = np.isin(person, [random.choice(level) for level in levels])
    return held_out if len(set(data.ratings[~held_out])) > 1 else np.zeros(len(data), bool)
