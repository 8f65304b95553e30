"""How near each method comes to the ratings."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from scipy.stats import spearmanr

from benchmarks.accuracy.protocols import FOLDS, REAL, load, ratings_of
from benchmarks.accuracy.rocket import VIEWS, rocket_scores
from benchmarks.rated import split
from benchmarks.speed.markdown import table
from surgsdk.training.evaluation import Evaluation, evaluate
from surgsdk.training.evaluation.evaluation import LABELS
from surgsdk.training.options import Options


def over_seeds(values: Iterable[float], form: str = ".2f") -> str:
    """The mean and, where the seeds differ, their range."""
    found = list(values)
    mean, low, high = (format(value, form) for value in (np.mean(found), min(found), max(found)))
    return mean if low == high else f"{mean} ({low} to {high})"


def default_recipe(seeds: range, jobs: int | None) -> None:
    for name in FOLDS:
        runs = [evaluate(load(name), Options(seed=seed), folds=FOLDS[name], jobs=jobs) for seed in seeds]
        _tabulate(f"Default recipe, {name}", runs, runs[0].methods)


def paper_recipe(seeds: range, jobs: int | None) -> None:
    for name in REAL:
        runs = []
        for seed in seeds:
            runs.append(
                evaluate(load(name), Options(recipe="paper", seed=seed), folds=FOLDS[name], jobs=jobs)
            )
            _tabulate(f"Paper recipe, {name}, after {len(runs)} of {len(seeds)} seeds", runs, ["model"])


def simulated(seeds: range, jobs: int | None) -> None:
    examples, folds = load("simulated"), FOLDS["simulated"]
    runs = [
        evaluate(examples, Options(seed=seed), folds=folds, compare=[6], jobs=jobs).paper[6] for seed in seeds
    ]
    rows = [[LABELS[method], over_seeds((run[method].value for run in runs), ".1%")] for method in runs[0]]
    table("Simulated cuts at six classes", ["Method", "Accuracy"], rows)


def minirocket(seeds: range, _jobs: int | None) -> None:
    rows = []
    for name, view in product(REAL, VIEWS):
        runs = []
        for seed in seeds:
            parts = [split(load(name), fold, FOLDS[name]) for fold in range(FOLDS[name])]
            scores = np.concatenate([rocket_scores(*part, view, seed) for part in parts])
            runs.append((scores, np.concatenate([ratings_of(held_out) for _, held_out in parts])))
        errors = (float(np.abs(scores - rated).mean()) for scores, rated in runs)
        rows.append([name, view, over_seeds(errors), over_seeds(spearmanr(*run)[0] for run in runs)])
    table("MiniRocket (aeon) with ridge", ["Data", "Steps", "MAE", "Spearman"], rows)


def _tabulate(title: str, runs: Sequence[Evaluation], methods: Iterable[str]) -> None:
    rows = [
        [
            LABELS[method],
            over_seeds(run.methods[method].mae.value for run in runs),
            over_seeds(run.methods[method].spearman.value for run in runs),
            over_seeds((run.methods[method].accuracy.value for run in runs), ".1%"),
        ]
        for method in methods
    ]
    table(title, ["Method", "MAE", "Spearman", "Right class"], rows)
    rows = [
        [
            LABELS[kind],
            over_seeds((run.intervals[kind].coverage.value for run in runs), ".1%"),
            over_seeds(run.intervals[kind].width.value for run in runs),
            over_seeds((sum(run.refusals.values()) / len(run.predictions) for run in runs), ".1%"),
        ]
        for kind in ("model", "blind")
    ]
    table(f"{title}: intervals", ["Interval", "Coverage", "Width", "Refused"], rows)
