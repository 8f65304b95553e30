"""The data sets, how many folds each is split into, and how a model is scored on them."""

import runpy
from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace

import numpy as np

from benchmarks import rated
from surgsdk import Error, Scorer, Trajectory
from surgsdk.arrays import Float64
from surgsdk.model.file import Model
from surgsdk.simulate import simulate_cohort
from surgsdk.training.evaluation.evaluation import REFUSAL_GUESS
from surgsdk.training.examples import Example

FOLDS = {"tracing": 6, "stars": 6, "soccer": 8, "simulated": 3}
REAL = ("tracing", "stars", "soccer")


@cache
def load(name: str) -> list[Example]:
    return simulated(45) if name == "simulated" else rated.load(name)


def simulated(participants: int) -> list[Example]:
    """Twenty cuts each, by people who had no part in choosing the defaults."""
    cohort = simulate_cohort(participants, 20, seed=1234)
    return [Example(cut.trajectory, cut.score / 10, participant) for participant, cut in cohort]


@cache
def reference(name: str) -> SimpleNamespace:
    """A script that comes with the data, and shares no code with what it checks."""
    return SimpleNamespace(runpy.run_path(str(rated.DATA.parent / "accuracy" / f"{name}.py")))


def ratings_of(examples: Sequence[Example]) -> Float64:
    return np.array([10 * example.rating for example in examples])


def recordings_of(examples: Sequence[Example]) -> list[Trajectory]:
    return [example.trajectory for example in examples]


def scores_of(model: Model, recordings: Sequence[Trajectory]) -> Float64:
    """Rows of the score and its interval's ends, which are NaN for a refusal."""
    results = Scorer.load(model).score_many(recordings)
    return np.array([[np.nan] * 3 if isinstance(r, Error) else [r.score, *r.interval] for r in results])


def error_of(scores: Float64, examples: Sequence[Example]) -> float:
    return float(np.abs(np.nan_to_num(scores, nan=REFUSAL_GUESS) - ratings_of(examples)).mean())
