"""The prior and the ratings, each believed as far as the number of people justifies."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from surgsdk.arrays import Float64
from surgsdk.model.hinges import Costs, total
from surgsdk.model.inputs import Inputs
from surgsdk.model.layers import Network
from surgsdk.training.costs import priors
from surgsdk.training.costs.demonstrations import from_experts
from surgsdk.training.costs.network import costs_in, network_of
from surgsdk.training.costs.regression import Pull, candidates
from surgsdk.training.costs.table import Table
from surgsdk.training.data.dataset import Dataset, Fitted

_CLASSES = 6
_THREADS = 1  # the matrices are small: more gain nothing, and on a busy machine they wait for each other

# With few people, no fit to a procedure's ratings has been seen to beat its prior. A stroke's often does.
_PROCEDURE = 0.6, (Pull(np.inf, np.inf, 400), Pull(30, 600, 4), Pull(10, 60, 1))
_STROKE = 0.5, (Pull(10, np.inf, 1), Pull(10, 2000, 1), Pull(20, 150, 0.5), Pull(20, 15, 0.03, rounds=4))
_INHERITED = Pull(np.inf, np.inf, 1), Pull(10, 1000, 1), Pull(20, 150, 1)
_RECORDINGS_FOR_A_PERSON = 20  # more recordings of the same people are evidence too, but weaker

type Proposal = Callable[[Table], list[Costs]]


def fit(inputs: Inputs, data: Dataset, classes: int | None) -> Fitted:
    table = Table.of(inputs, data)
    return _fit(table, *_from_prior(table), classes)


def transfer(inputs: Inputs, data: Dataset, classes: int | None, old: Network) -> Fitted:
    """The old network's costs are a second prior, which the ratings may confirm, amend or drop."""
    table = Table.of(inputs, data)
    fresh, odds = _from_prior(table)
    inherited = costs_in(old, len(priors.safeguards(table).weights))
    spread = float(inherited(table.values).std()) + 1e-9

    def propose(rows: Table) -> list[Costs]:
        gain = min(spread / (float(rows.ratings.std()) + 1e-9), 1.0)
        return fresh(rows) + candidates(rows, inherited * (1 / spread), gain, _INHERITED)

    return _fit(table, propose, [*odds, *(pull.odds * max(odds) for pull in _INHERITED)], classes)


def from_demonstrations(inputs: Inputs, data: Dataset, classes: int | None) -> Fitted:
    table = Table.of(inputs, data)
    network = network_of(from_experts(table), priors.safeguards(table), table.values, 0, classes or _CLASSES)
    return Fitted(network, b"", np.full(len(data), np.nan), {})


def _from_prior(table: Table) -> tuple[Proposal, list[float]]:
    gain, pulls = _PROCEDURE if table.is_procedure else _STROKE
    index = priors.index(table)
    return lambda rows: candidates(rows, index, gain, pulls), [pull.odds for pull in pulls]


def _fit(table: Table, propose: Proposal, odds: Sequence[float], classes: int | None) -> Fitted:
    """The candidates are weighed on people left out. To test that, others are left out of the weighing too."""
    has_people = table.person_count > 1
    folds = table.folds
    every_fold = frozenset(folds.tolist())

    @cache
    def predictions(known: frozenset[int]) -> Float64:
        return np.array([costs(table.values) for costs in propose(table.where(np.isin(folds, list(known))))])

    def shares(known: frozenset[int]) -> Float64:
        errors = np.full(len(odds), 1e-9)
        for fold in known if len(known) > 1 else ():
            rows = folds == fold
            errors += (
                np.abs(predictions(known - {fold}).clip(0, 1) - table.ratings)[:, rows] @ table.weights[rows]
            )
        rows = np.isin(folds, list(known))
        evidence = len(set(table.people[rows])) - 2 + rows.sum() / _RECORDINGS_FOR_A_PERSON
        return np.asarray(softmax(np.log(odds) - max(evidence, 0) * np.log(errors)))

    with threadpool_limits(_THREADS):
        unseen = np.zeros(len(folds))
        for fold in every_fold:
            known = every_fold - {fold}
            unseen[folds == fold] = (shares(known) @ predictions(known))[folds == fold].clip(0, 1)
        costs = total(each * share for each, share in zip(propose(table), shares(every_fold), strict=True))
    error = float(np.sqrt(np.average(np.square(unseen - table.ratings), weights=table.weights)))
    network = network_of(costs, priors.safeguards(table), table.values, error, classes or _CLASSES)
    return Fitted(network, b"", 10 * unseen if has_people else np.full(len(unseen), np.nan), {})
