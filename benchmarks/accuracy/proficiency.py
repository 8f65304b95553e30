"""Whether pooled intervals hold for new people, and how simulated classes are decided."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks import rated
from benchmarks.accuracy.protocols import simulated
from benchmarks.speed.markdown import table
from surgsdk import Result, Scorer
from surgsdk.arrays import Float64
from surgsdk.batch.workers import ordered_map
from surgsdk.simulate import simulate_cohort
from surgsdk.training.examples import Example
from surgsdk.training.train import train

_FOLDS = {"tracing": 6, "stars": 6, "soccer": 8}
_DRAWS = 200  # of attempts, for each person
_CLASS, _CUTS_EACH, _MOST_ATTEMPTS = 60, 30, 5
_MARKS = 4, 5, 6, 7, 8
_CLEAR = 2, 2.5  # points from the mark


@dataclass(frozen=True)
class _Person:
    """Someone whom the scorer has not seen, with the attempts that it scored."""

    scorer: Scorer
    results: list[Result]
    ratings: Float64
    truth: float  # the mean rating of all their attempts, refused or not


def run(seeds: range, jobs: int | None) -> None:
    pooling(seeds, jobs)
    classes(seeds, jobs)


def pooling(_seeds: range, jobs: int | None) -> None:
    rows, random = [], np.random.default_rng(0)
    for name, folds in _FOLDS.items():
        held_out = ordered_map(partial(_hold_out, rated.load(name), folds), range(folds), jobs)
        people = [person for fold in held_out for person in fold]
        for count in 1, 3, 5, None:
            overall, own, width = np.mean([d for person in people for d in _draws(person, count, random)], 0)
            rows.append([name, str(count or "all"), f"{overall:.1%}", f"{own:.1%}", f"{width:.1f}"])
    header = ["Data", "Attempts", "Holds the person's mean rating", "Holds that of those attempts", "Width"]
    table("Pooled intervals, on people held out", header, rows)


def classes(seeds: range, _jobs: int | None) -> None:
    """Each person is looked at after every attempt, and the first decision stands, as in a real course."""
    scorer, outcomes = Scorer.load(train(simulated(30))), []
    for seed in seeds:
        cohort = simulate_cohort(_CLASS, _CUTS_EACH, seed=4321 + seed)
        for person in _people(
            scorer, [Example(cut.trajectory, cut.score / 10, name) for name, cut in cohort]
        ):
            for start in range(0, len(person.results) - _MOST_ATTEMPTS + 1, _MOST_ATTEMPTS):
                attempts = person.results[start : start + _MOST_ATTEMPTS]
                outcomes += [
                    (person.truth - mark, _first_decision(scorer, attempts, mark)) for mark in _MARKS
                ]
    gap, outcome = np.array([gap for gap, _ in outcomes]), np.array([found for _, found in outcomes])
    groups = {
        "Below the mark": gap < 0,
        "Below it by under half a point": (gap < 0) & (gap > -0.5),
        "At or above it": gap >= 0,
        f"{_CLEAR[0]} to {_CLEAR[1]} points from it": (abs(gap) >= _CLEAR[0]) & (abs(gap) < _CLEAR[1]),
        f"{_CLEAR[0]} or more points from it": abs(gap) >= _CLEAR[0],
    }
    kinds = "pass", "fail", "undecided"
    rows = [
        [name, str(among.sum()), *(f"{np.mean(outcome[among] == kind):.1%}" for kind in kinds)]
        for name, among in groups.items()
    ]
    table("Simulated classes, within five attempts", ["True level", "Cases", *map(str.title, kinds)], rows)


def _hold_out(examples: Sequence[Example], folds: int, fold: int) -> list[_Person]:
    training, held_out = rated.split(examples, fold, folds)
    return list(_people(Scorer.load(train(training)), held_out))


def _people(scorer: Scorer, examples: Sequence[Example]) -> Iterator[_Person]:
    by_person = defaultdict(list)
    for example in examples:
        by_person[example.participant].append(example)
    for own in by_person.values():
        results = scorer.score_many(example.trajectory for example in own)
        ratings = np.array([10 * example.rating for example in own])
        scored = [result for result in results if isinstance(result, Result)]
        yield _Person(
            scorer, scored, ratings[[isinstance(r, Result) for r in results]], float(ratings.mean())
        )


def _draws(person: _Person, count: int | None, random: np.random.Generator) -> Iterator[Sequence[float]]:
    for _ in range(_DRAWS):
        chosen = random.permutation(len(person.results))[:count]
        low, high = person.scorer.pool(person.results[index] for index in chosen).interval
        yield low <= person.truth <= high, low <= person.ratings[chosen].mean() <= high, high - low


def _first_decision(scorer: Scorer, attempts: Sequence[Result], mark: float) -> str:
    outcomes = (scorer.pool(attempts[: count + 1]).decide(mark).outcome for count in range(len(attempts)))
    return next((outcome for outcome in outcomes if outcome != "undecided"), "undecided")
