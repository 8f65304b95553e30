"""What a lab gets from a few ratings, or from none."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from scipy.stats import spearmanr

from benchmarks.accuracy.protocols import FOLDS, error_of, load, ratings_of, recordings_of, scores_of
from benchmarks.accuracy.rocket import VIEWS, rocket_scores
from benchmarks.rated import split
from benchmarks.speed.markdown import table
from surgsdk.arrays import Float64
from surgsdk.batch.workers import ordered_map
from surgsdk.training.demonstrations import train_on_demonstrations
from surgsdk.training.evaluation import baselines
from surgsdk.training.examples import Example
from surgsdk.training.finetune import finetune
from surgsdk.training.picking import pick
from surgsdk.training.train import train

_SETS = ("tracing", "stars", "soccer", "vicon")
_PEOPLE, _EACH = 7, 5
_DRAWS_FOR_A_SEED = 10
_PICKED = 20
_DEMONSTRATIONS = 10


def small_labs(seeds: range, jobs: int | None) -> None:
    draws = range(_DRAWS_FOR_A_SEED * len(seeds))
    rows = []
    for name in _SETS:
        *errors, coverage, refused = np.nanmean(
            [*ordered_map(partial(_small_lab, name), draws, jobs)], axis=0
        )
        rows.append([name, *(f"{error:.2f}" for error in errors), f"{coverage:.1%}", f"{refused:.1%}"])
    methods = ["Default", *(f"MiniRocket, {view}" for view in VIEWS), "Classical metrics", "The mean"]
    table(f"Small labs: MAE over {len(draws)} draws", ["Data", *methods, "Coverage", "Refused"], rows)


def lab_of(examples: Sequence[Example], draw: int) -> tuple[list[int], list[int]]:
    """The indices of five recordings each of seven people, and those of everyone else's."""
    random, people = np.random.default_rng(draw), np.array([example.participant for example in examples])
    chosen = random.choice(np.unique(people), _PEOPLE, replace=False)
    own = [random.permutation(np.flatnonzero(people == person))[:_EACH] for person in chosen]
    return np.concatenate(own).tolist(), np.flatnonzero(~np.isin(people, chosen)).tolist()


@cache
def _simple_features(name: str) -> dict[str, Float64]:
    return baselines.features(recordings_of(load(name)))


def _small_lab(name: str, draw: int) -> list[float]:
    known, unseen = lab_of(load(name), draw)
    training, held_out = ([load(name)[index] for index in part] for part in (known, unseen))
    scores, low, high = scores_of(train(training), recordings_of(held_out)).T
    rivals = [rocket_scores(training, held_out, view, draw) for view in VIEWS]
    is_unseen = np.arange(len(known + unseen)) >= len(known)
    for method in "metrics", "mean":
        features = _simple_features(name)[method][known + unseen]
        rivals.append(baselines.predict(features, ratings_of(training + held_out), is_unseen))
    rated, refused = ratings_of(held_out), np.isnan(scores)
    covered = ((low <= rated) & (rated <= high))[~refused]
    return [*(error_of(each, held_out) for each in (scores, *rivals)), covered.mean(), refused.mean()]


def picking(seeds: range, jobs: int | None) -> None:
    draws = range(_DRAWS_FOR_A_SEED * len(seeds))
    rows = []
    for name in (*_SETS, "simulated"):
        picked, random = np.transpose([*ordered_map(partial(_picked_and_random, name), draws, jobs)])
        lead = f"{np.mean(random - picked):+.2f} ± {np.std(random - picked) / np.sqrt(len(draws) - 1):.2f}"
        rows.append([name, f"{picked.mean():.2f}", f"{random.mean():.2f}", lead])
    title = f"MAE from {_PICKED} ratings, over {len(draws)} draws"
    table(title, ["Data", "Picked", "At random", "Gain, and its standard error"], rows)


def _picked_and_random(name: str, draw: int) -> list[float]:
    """A third of the people are held out, and the choice is among at most 150 recordings of the others."""
    random, examples = np.random.default_rng(draw), load(name)
    people = random.permutation(sorted({example.participant for example in examples}))
    unseen = set(people[: len(people) // 3])
    held_out = [example for example in examples if example.participant in unseen]
    pool = [example for example in examples if example.participant not in unseen]
    pool = [pool[index] for index in random.permutation(len(pool))[:150]]
    picked = pick(recordings_of(pool), _PICKED, [example.participant for example in pool])
    models = train([pool[index] for index in picked]), train(pool[:_PICKED])
    return [error_of(scores_of(model, recordings_of(held_out))[:, 0], held_out) for model in models]


def demonstrations(seeds: range, jobs: int | None) -> None:
    rows = []
    for name in "tracing", "stars", "simulated":
        cases = [(seed, fold) for seed in seeds for fold in range(FOLDS[name])]
        rated, alone, tuned = np.hstack([*ordered_map(partial(_demonstrated, name), cases, jobs)])
        cells = [f"{spearmanr(each, rated, nan_policy='omit')[0]:.2f}" for each in (alone, tuned)]
        rows.append([name, *cells, f"{np.isnan(alone).mean():.1%}"])
    header = ["Data", "Spearman", f"After finetune on {_PICKED} ratings", "Refused"]
    table(f"The {_DEMONSTRATIONS} best-rated recordings as demonstrations", header, rows)


def _demonstrated(name: str, case: tuple[int, int]) -> Float64:
    training, held_out = split(load(name), case[1], FOLDS[name])
    training = [training[index] for index in np.random.default_rng(case).permutation(len(training))]
    best = sorted(training, key=lambda example: -example.rating)[:_DEMONSTRATIONS]
    model = train_on_demonstrations(recordings_of(best))
    models = model, finetune(model, training[:_PICKED])
    return np.array(
        [ratings_of(held_out), *(scores_of(each, recordings_of(held_out))[:, 0] for each in models)]
    )
