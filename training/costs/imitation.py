"""Costs that go on from a model's own, to agree with labels that a model gave."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from surgsdk.model.file import Model
from surgsdk.training.costs import priors
from surgsdk.training.costs.network import costs_in, network_of
from surgsdk.training.costs.regression import Pull, candidates
from surgsdk.training.costs.table import Table
from surgsdk.training.data.dataset import Dataset, Fitted

# A model's labels have no noise to hold out against, so the pull is light, and need not be chosen.
_PULL = Pull(20, 15, 1, rounds=4)


def imitate(model: Model, rated: Dataset, labelled: Dataset) -> Fitted:
    """Only the rated recordings' people are known, so they alone say which measures may be someone's build."""
    shares = priors.trust(Table.of(model.inputs, rated))
    table = replace(Table.of(model.inputs, rated + labelled), settled_trust=shares)
    safeguards = priors.safeguards(table)
    inherited = costs_in(model.network, len(safeguards.weights))
    spread = float(inherited(table.values).std()) + 1e-9
    gain = min(spread / (float(table.ratings.std()) + 1e-9), 1.0)
    with threadpool_limits(1):
        [costs] = candidates(table, inherited * (1 / spread), gain, [_PULL])
    misses = np.square(costs(table.values).clip(0, 1) - table.ratings)
    error = float(np.sqrt(np.average(misses, weights=table.weights)))
    network = network_of(costs, safeguards, table.values, error, model.classes)
    return Fitted(network, b"", np.full(len(table.ratings), np.nan), {})
