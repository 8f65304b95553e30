"""Which unrated recordings to rate first."""

from collections.abc import Sequence

import numpy as np

from surgsdk.errors import Error
from surgsdk.model.economy import REACH
from surgsdk.scoring.scorer import Scorer
from surgsdk.training.costs import priors
from surgsdk.training.costs.table import Table
from surgsdk.training.data.planning import plan_inputs, standardised
from surgsdk.training.data.screening import screen_unrated
from surgsdk.training.options import Options
from surgsdk.trajectory import Trajectory

_PERSON_WEIGHT = 0.15  # as a share of all levels: how far from the wanted one to go for a person less picked
# Likewise, for a recording that is unlike those picked, but like the rest: an oddity would mislead the fit.
_LIKENESS_WEIGHT = 0.15


def pick(
    trajectories: Sequence[Trajectory],
    count: int,
    people: Sequence[str | None] | None = None,
    scorer: Scorer | None = None,
) -> list[int]:
    """Indices, most useful first, that spread over the levels of skill and over the people.

    The levels are the model's scores, or without one the default recipe's prior. Where people are not known,
    recordings that are unlike each other stand for them.
    """
    inputs = plan_inputs(trajectories, Options())
    screened = screen_unrated(inputs, trajectories, 2)
    inputs = standardised(inputs, screened.raw_windows(inputs))
    table = Table.of(inputs, screened.dataset(inputs))
    levels = priors.index(table)(table.values)
    if scorer:
        results = scorer.score_many([example.trajectory for example in screened.examples])
        levels = np.array([np.nan if isinstance(result, Error) else result.score for result in results])
    usable = np.flatnonzero(~np.isnan(levels))
    if not 0 < count <= len(usable):
        raise Error(f"{count} recordings cannot be picked from {len(usable)} that can be scored.")
    indices = np.array([int(example.participant) - 1 for example in screened.examples])[usable]
    ranks = (levels[usable].argsort(kind="stable").argsort() + 0.5) / len(usable)
    values = table.values[usable].clip(-REACH, REACH)
    names = people or [None] * len(trajectories)
    persons = np.array([names[index] or f"#{index}" for index in indices.tolist()])

    oddness = np.sqrt(np.square(values).mean(1))
    chosen: list[int] = []
    nearest = np.full(len(usable), np.inf)
    for wanted in _levels(count):
        times = np.array([persons == persons[each] for each in chosen]).sum(0)
        cost = np.abs(ranks - wanted) + _PERSON_WEIGHT * times
        cost += _LIKENESS_WEIGHT * (oddness - np.minimum(nearest, 1))
        cost[chosen] = np.inf
        chosen.append(int(cost.argmin()))
        nearest = np.minimum(nearest, np.sqrt(np.square(values - values[chosen[-1]]).mean(1)))
    return [int(indices[each]) for each in chosen]


def _levels(count: int) -> list[float]:
    """Ranks from 0 to 1, in an order in which each is as far as it can be from those before it."""
    left = ((np.arange(count) + 0.5) / count).tolist()
    order, gaps = [], np.full(count, np.inf)
    for _ in range(count):
        order.append(left[int(gaps.argmax())])
        gaps = np.minimum(gaps, np.abs(np.subtract(left, order[-1])))
    return order
