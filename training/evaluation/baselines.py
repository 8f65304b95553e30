"""Simpler ways to grade, which a model must beat to be worth using."""

import math
from collections.abc import Sequence

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from surgsdk.arrays import Bool, Float64
from surgsdk.errors import Error
from surgsdk.motion.metrics import measure
from surgsdk.trajectory import Trajectory


def features(trajectories: Sequence[Trajectory]) -> dict[str, Float64]:
    """What each baseline knows of each recording, with NaN where that cannot be measured."""
    measured = [_flat_metrics(trajectory) for trajectory in trajectories]
    names = sorted({name for row in measured for name in row})
    return {
        "mean": np.empty((len(trajectories), 0)),
        "duration": np.array([[trajectory.duration] for trajectory in trajectories]),
        "metrics": np.array([[row.get(name, np.nan) for name in names] for row in measured]),
    }


def predict(known: Float64, rated: Float64, held_out: Bool) -> Float64:
    """Ridge regression's scores for the held-out recordings, fitted on the others."""
    known = np.where(np.isfinite(known), known, np.nan)
    known = known[:, ~np.isnan(known[~held_out]).all(axis=0)]
    if known.shape[1] == 0 or (~held_out).sum() < 2:
        return np.full(held_out.sum(), rated[~held_out].mean())
    ridge = make_pipeline(SimpleImputer(), StandardScaler(), RidgeCV(np.logspace(-2, 4, 13)))
    scores: Float64 = ridge.fit(known[~held_out], rated[~held_out]).predict(known[held_out])
    return scores.clip(0, 10)


def blind_interval(rated: Float64) -> tuple[float, float]:
    """The narrowest interval that holds 90% of these ratings: the best that ignores the motion."""
    ordered = np.sort(rated)
    inside = math.ceil(len(ordered) * 9 / 10)
    lows, highs = ordered[: len(ordered) - inside + 1], ordered[inside - 1 :]
    best = np.argmin(highs - lows)
    return float(lows[best]), float(highs[best])


def _flat_metrics(trajectory: Trajectory) -> dict[tuple[str, str], float]:
    try:
        tools = measure(trajectory)
    except Error:
        return {}
    if len(tools) == 1:  # a lone tool may go by any name, as it may for the model
        tools = {"": tools.popitem()[1]}
    return {(tool, name): value for tool, values in tools.items() for name, value in values.items()}
