"""Costs fitted to ratings, from those that stay with the prior to those that go far from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from surgsdk.arrays import Bool, Float64
from surgsdk.model.economy import REACH
from surgsdk.model.hinges import Costs, total
from surgsdk.model.traits import Role
from surgsdk.training.costs.priors import trust
from surgsdk.training.costs.table import Table


class Pull(NamedTuple):
    """How strongly a fit is held to the prior, in recordings that agree with it."""

    gain: float  # on the index's gain
    rest: float  # on every other cost, towards nothing
    odds: float  # that this pull is the right one, before any rating is seen
    rounds: int = 1  # each one after the first lets ratings at the bottom of the scale stand for worse ones


# Where a cost may steepen, in standard deviations from what is best, and how readily beside how it may slope.
# Measures are logarithms, so a cost in proportion to a fault steepens all the way.
_BENDS: dict[Role, dict[float, float]] = {
    Role.FAULT: {0: 0.6, 1: 0.8, 2: 1.3, 3: 2},
    Role.STYLE: {0: 0.6, 1.2: 0.6},
}
_FAULT_SHARE = 1.3
_LEAST_CORRELATION = 0.15
_STEADINESS = 2  # how much more a difference between trackers costs than an error of the same size
_PATIENCE = 10
_STRETCHES = np.linspace(1, 1.5, 11)
_SHIFTS = np.linspace(-0.15, 0.15, 13)
_RECORDINGS_TO_STRETCH, _PEOPLE_TO_SHIFT = 30, 20


def candidates(table: Table, index: Costs, gain: float, pulls: Sequence[Pull]) -> list[Costs]:
    """One for each pull. The index is expected to have this gain, in standard deviations of the ratings."""
    mean = float(np.average(table.ratings, weights=table.weights))
    spread = float(np.sqrt(np.average(np.square(table.ratings - mean), weights=table.weights))) + 1e-9
    hinges = _hinges(table)

    def columns(values: Float64) -> Float64:
        return np.c_[index(values), -hinges.excess(values) * hinges.weights]

    root, own = np.sqrt(table.weights), columns(table.values)
    design = (own - np.average(own, 0, table.weights)) * root[:, None]
    targets = (table.ratings - mean) / spread * root
    changes = columns(table.retakes) - own[table.retaken]
    moments = design.T @ targets
    # A measure that goes with the ratings by itself is the likelier to matter.
    relevance = np.square(moments.clip(0)) / (np.square(design).sum(0) * (root @ root) + 1e-12)
    relevance = relevance[1:] + _LEAST_CORRELATION**2
    rows = np.vstack([design, np.sqrt(_STEADINESS * (root @ root) / max(len(changes), 1)) * changes])

    found = []
    for pull in pulls:
        if np.isinf(pull.gain):
            found.append((index * (gain * spread)).centred(table.values, mean))
            continue
        used = slice(1 if np.isinf(pull.rest) else None)
        penalties = np.r_[pull.gain, pull.rest * relevance.sum() / max(len(relevance), 1) / relevance]
        system = _Ridge(rows[:, used], penalties[used])
        weights = np.zeros(len(moments))
        aimed = targets
        for _ in range(pull.rounds):
            pulled = design.T @ aimed + np.eye(1, len(moments))[0] * pull.gain * gain
            weights[used] = _solve_non_negative(system, pulled[used], weights[used] > 0)
            aimed = np.where(table.ratings > 0, targets, np.minimum(targets, design @ weights))
        weights *= spread
        costs = total([index * weights[0], replace(hinges, weights=hinges.weights * weights[1:])])
        found.append(_stretched(costs.centred(table.values, 0), table, mean))
    return found


def _hinges(table: Table) -> Costs:
    """Each measure's slope, and its bends beside what the best-rated do. A style may cost on both sides."""
    shares = trust(table) / np.sqrt(1 + 4 * np.square(table.tracker_noise))
    shares[table.with_role(Role.FAULT)] *= _FAULT_SHARE
    best = np.median(table.values[table.ratings >= np.quantile(table.ratings, 0.75)], axis=0)
    parts = []
    for role, side in (Role.FAULT, 1), (Role.STYLE, 1), (Role.STYLE, -1):
        used = np.intersect1d(table.with_role(role), np.flatnonzero(shares))
        parts.append(Costs.of(used, side, -side * REACH, shares[used]))
        parts += [
            Costs.of(used, side, best[used] + side * bend, ease * shares[used])
            for bend, ease in _BENDS[role].items()
        ]
    return total(parts)


class _Ridge:
    """Penalised normal equations. With fewer rows than weights, they are solved for the rows, which is quicker."""

    def __init__(self, rows: Float64, penalties: Float64) -> None:
        self.rows, self.penalties = rows, penalties
        self.gram = rows.T @ rows + np.diag(penalties) if len(rows) >= len(penalties) else None

    def times(self, weights: Float64) -> Float64:
        if self.gram is not None:
            return np.asarray(self.gram @ weights)
        return np.asarray(self.rows @ weights @ self.rows + self.penalties * weights)

    def solve(self, free: Bool, moments: Float64) -> Float64:
        """For the free weights, with the others at zero."""
        if self.gram is not None:
            return np.asarray(dposv(self.gram[np.ix_(free, free)], moments[free])[1])
        rows, eased = self.rows[:, free], moments[free] / self.penalties[free]
        scaled = rows / self.penalties[free]
        return np.asarray(eased - dposv(scaled @ rows.T + np.eye(len(rows)), rows @ eased)[1] @ scaled)


def _solve_non_negative(system: _Ridge, moments: Float64, free: Bool) -> Float64:
    """Least squares with no weight below zero, by block pivoting from a guess at which are above it.

    SciPy's nnls frees one weight at a time, and takes several times as long.
    """
    fewest, patience = len(moments) + 1, _PATIENCE
    while True:
        weights = np.zeros(len(moments))
        if free.any():
            weights[free] = system.solve(free, moments)
        wrong = np.flatnonzero(np.where(free, weights, system.times(weights) - moments) < -1e-9)
        if not len(wrong):
            return weights.clip(0)
        fewest, patience = (len(wrong), _PATIENCE) if len(wrong) < fewest else (fewest, patience - 1)
        # Changing only the last is slow, but cannot go round in circles.
        changed = wrong if patience > 0 else wrong[-1:]
        free[changed] = ~free[changed]


def _stretched(costs: Costs, table: Table, mean: float) -> Costs:
    """Regression shrinks towards the mean, which costs accuracy where ratings lie at the ends of the scale."""
    predicted = mean + _SHIFTS[:, None, None] + _STRETCHES[:, None] * costs(table.values)
    errors = np.abs(predicted.clip(0, 1) - table.ratings) @ table.weights
    shift, stretch = np.unravel_index(errors.argmin(), errors.shape)
    belief = len(table.ratings) / (len(table.ratings) + _RECORDINGS_TO_STRETCH)
    level = mean + belief * _SHIFTS[shift] * table.person_count / (table.person_count + _PEOPLE_TO_SHIFT)
    return (costs * float(1 + belief * (_STRETCHES[stretch] - 1))).centred(table.values, float(level))
