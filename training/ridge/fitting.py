"""Fitting the head: a ridge for each family of channels and one for all, blended into one line."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.model import codec
from surgsdk.model.file import Model
from surgsdk.model.inputs import Inputs
from surgsdk.model.layers import Conv, Dense, MeanPool, Network
from surgsdk.training.data.dataset import Dataset, Fitted
from surgsdk.training.options import Options
from surgsdk.training.ridge.features import INPUT_GRID, draw, feature_families, features, finished
from surgsdk.training.ridge.head import ordinal_head
from surgsdk.training.ridge.regression import Line, Problem, blend, ridge

_CLASSES = 6
_FOLDS = 10
_THREADS = 1  # the matrices are small: more gain nothing, and on a busy machine they wait for each other
_LEAST_GAIN = 0.2
_JITTER = 0.005  # as a share of the scale: a difference between takes that costs as much as all the errors do


def fit(inputs: Inputs, data: Dataset, options: Options) -> Fitted:
    """A recording's first window is the recording itself, and any others are further takes of it."""
    first_takes = np.array([windows[0] for windows in data.windows])
    with threadpool_limits(_THREADS):
        convs = draw(_families(inputs), first_takes, np.random.default_rng(options.seed))
        return _fit(inputs, convs, data, options.classes or _CLASSES, None)


def refit(model: Model, data: Dataset, options: Options, transfer: bool = False) -> Fitted:
    """A new head on the same convolutions. With `transfer`, it builds on the old head as far as that helps."""
    convs = [cast(Conv, branch[0]) for branch in model.network.branches[:-1]]
    _, line, grades = cast(tuple[Dense, ...], model.network.head)
    with threadpool_limits(_THREADS):
        return _fit(
            model.inputs, convs, data, options.classes or len(grades.bias), line if transfer else None
        )


def _fit(inputs: Inputs, convs: Sequence[Conv], data: Dataset, classes: int, old: Dense | None) -> Fitted:
    takes = np.split(
        features(convs, np.concatenate(data.windows)), np.cumsum(list(map(len, data.windows)))[:-1]
    )
    values = np.array([take[0] for take in takes])
    family = feature_families(_families(inputs), convs)
    means = values.mean(0)
    means[-len(inputs.gain) :] = 0  # the window's own means have no layer to be shifted in, and are near zero
    _, person = np.unique(data.participants, return_inverse=True)
    folds = (person if person.any() else np.arange(len(data))) % _FOLDS
    problem = Problem(values - means, np.vstack([take[1:] - take[0] for take in takes]), data.weights, folds)

    priors = []
    if old:
        slopes = old.weight[0].astype(np.float64)
        prior = Line(slopes, float(old.bias[0] + means @ slopes), values @ slopes + old.bias[0])
        priors = [prior, prior.mapped(0.5)]

    def members(share: Float64) -> list[Line]:
        fresh = ridge(problem, data.ratings, share)
        return [fresh, *(prior + ridge(problem, data.ratings - prior.unseen, share) for prior in priors)]

    def error(line: Line) -> float:
        return float(np.average(np.square(line.unseen - data.ratings), weights=data.weights))

    shares = {name: (family == name) / np.sum(family == name) for name in np.unique(family)}
    invariant = [share for name, share in shares.items() if name != "place"]
    # The larger the errors, the more readily ridge trades steadiness for them, so the penalty has to keep up.
    pilot = error(ridge(problem, data.ratings, np.mean(invariant, 0)))
    problem = replace(problem, steadiness=max(problem.steadiness, pilot / _JITTER**2))
    lines = [line for share in (*invariant, np.mean(invariant, 0)) for line in members(share)]
    line = blend(lines, data.ratings, data.weights)
    # Where the tools are in the room is learnt only if it clearly helps, since it ties the model to that room.
    lines += members(shares["place"]) + members(np.mean(list(shares.values()), 0))
    placed = blend(lines, data.ratings, data.weights)
    if error(placed) < (1 - _LEAST_GAIN) * error(line):
        line = placed

    kept = (family != "place") | line.slopes[family == "place"].any()
    kept[-len(inputs.gain) :] = True
    head, scores = ordinal_head(replace(line, slopes=line.slopes[kept]), data.ratings, data.weights, classes)
    branches = (*((conv, MeanPool()) for conv in finished(convs, means, kept)), (MeanPool(),))
    network = Network(len(inputs.gain), INPUT_GRID, branches, head)
    return Fitted(network, b"", scores if person.any() else np.full(len(data), np.nan), {})


def _families(inputs: Inputs) -> dict[str, int]:
    return _runtime.stroke_families(codec.encode(inputs))
