"""What `adapt` and `finetune` gain, on people of whom the source's model knows nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.ratings import over_seeds
from benchmarks.rated import load
from benchmarks.speed.markdown import table
from surgsdk import Error, Scorer
from surgsdk.arrays import Float64
from surgsdk.model.file import Model
from surgsdk.simulate import Faults, Style, simulate_cut
from surgsdk.training.adaptation import adapt
from surgsdk.training.examples import Example
from surgsdk.training.finetune import finetune
from surgsdk.training.options import Options
from surgsdk.training.predictions import expected_score, predict
from surgsdk.training.train import train


class Side(NamedTuple):
    """A rated set, or only some of its tasks."""

    name: str
    tasks: tuple[str, ...] = ()


DEVICES = {
    "Kinect to Vicon": (Side("kinect"), Side("vicon")),
    "Vicon to Kinect": (Side("vicon"), Side("kinect")),
}
TASKS = {
    "Tracing": (Side("tracing", ("stroke1", "stroke2", "stroke3")), Side("tracing", ("stroke4", "stroke5"))),
    "Soccer": (
        Side("soccer", ("cross_shot", "dribble_a", "dribble_c", "juggling", "volley")),
        Side("soccer", ("direct_shot", "dribble_b", "free_kick", "penalty")),
    ),
}
# Which of the sorted people are the source's. The others are the target's.
HALVES: dict[str, Callable[[list[str]], list[str]]] = {
    "odd": lambda people: people[::2],
    "even": lambda people: people[1::2],
    "first half": lambda people: people[: len(people) // 2],
    "second half": lambda people: people[len(people) // 2 :],
    # No default was chosen with these two in view.
    "odd pairs": lambda people: people[::4] + people[1::4],
    "even pairs": lambda people: people[2::4] + people[3::4],
}
FEW = 20
DRAWS = 2  # of those few, since which they are matters more than the method


def default_model(seeds: range, _jobs: int | None) -> None:
    _devices("the default model", Options(), seeds, product(DEVICES, HALVES))


def skill_network(seeds: range, _jobs: int | None) -> None:
    _devices("--arch skill", Options("skill"), seeds, product(DEVICES, HALVES))


def as_published(seeds: range, _jobs: int | None) -> None:
    cases = product(["Vicon to Kinect"], ["odd", "even"])
    _devices("the paper's network and self-training", Options("skill", "paper"), seeds, cases)


def harder_tasks(seeds: range, _jobs: int | None) -> None:
    header = ["Target", "Source's ratings", "Its ratings", "Scores before", "After", "MAE before", "After"]
    for title, options in ("the default model", Options()), ("--arch skill", Options("skill")):
        runs = [dict(_levels(replace(options, seed=seed))) for seed in seeds]
        rows = [[name, *map(over_seeds, zip(*(run[name] for run in runs), strict=True))] for name in runs[0]]
        table(f"A target that does worse than the source, with {title}", header, rows)


def other_tasks(seeds: range, _jobs: int | None) -> None:
    rows = []
    for name, sides in TASKS.items():
        runs = [np.mean([_carried(*sides, half, seed) for half in ("odd", "even")], axis=0) for seed in seeds]
        rows.append([name, *map(over_seeds, np.transpose(runs))])
    table(
        "MAE on another task", ["Data", "Source only", "adapt", f"train on {FEW}", f"finetune on {FEW}"], rows
    )


def _devices(title: str, options: Options, seeds: range, cases: Iterable[tuple[str, str]]) -> None:
    rows = []
    for direction, half in cases:
        source, target = DEVICES[direction]
        runs, unrated = [], _people(target, half)[1]
        for seed in seeds:
            old = _model(source, half, replace(options, seed=seed))
            new = _adapted(old, _people(source, half)[0], unrated, Options(recipe=options.recipe, seed=seed))
            scores = [_scores(model, unrated) for model in (old, new)]
            before, after = (np.abs(each - _ratings(unrated)).mean() for each in scores)
            right = [np.mean((each > 5) == (_ratings(unrated) > 5)) for each in scores]
            results = Scorer.load(new.to_bytes()).score_many(example.trajectory for example in unrated)
            refused = sum(isinstance(result, Error) for result in results)
            runs.append([before, after, 1 - after / before, *right, refused])
        forms = ".2f", ".2f", ".0%", ".1%", ".1%", ".0f"
        rows.append([direction, half, *map(over_seeds, np.transpose(runs), forms, strict=True)])
    header = [
        "Devices",
        "Source's people",
        "MAE before",
        "After",
        "Cut",
        "Accuracy before",
        "After",
        "Refused",
    ]
    table(f"Another device, with {title}", header, rows)


def _levels(options: Options) -> Iterator[tuple[str, Float64]]:
    def figures(old: Model, source: list[Example], target: list[Example]) -> Float64:
        scores = [_scores(model, target) for model in (old, _adapted(old, source, target, options))]
        misses = [np.abs(each - _ratings(target)) for each in scores]
        return np.array([each.mean() for each in (_ratings(source), _ratings(target), *scores, *misses)])

    for (direction, (source, target)), share in product(DEVICES.items(), (0.5, 0)):
        random, runs = np.random.default_rng(options.seed), []
        for half in "first half", "second half":
            worse = [each for each in _people(target, half)[1] if not each.rating or random.uniform() < share]
            runs.append(figures(_model(source, half, options), _people(source, half)[0], worse))
        yield f"{direction}, with {share:.0%} of the correct movements", np.mean(runs, axis=0)
    cuts = _cuts(101)
    old = train(cuts, options)
    yield "Simulated: a harder, slower cut", figures(old, cuts, _cuts(102, ease=0.6, slowing=1.5))
    yield "The same, magnified twice", figures(old, cuts, _cuts(102, ease=0.6, slowing=1.5, zoom=2))


def _cuts(seed: int, ease: float = 1, slowing: float = 1, zoom: float = 1) -> list[Example]:
    """Twelve by each of twelve people, whose skill the task multiplies by its ease."""
    random, examples = np.random.default_rng(seed), []
    for person, skill in enumerate(np.linspace(0.3, 1, 12)):
        style = Style.draw(random)
        for _ in range(12):
            faults = Faults.draw(ease * skill, random)
            cut = simulate_cut(faults, replace(style, pace=slowing * style.pace), int(random.integers(2**32)))
            cut.trajectory.position *= zoom
            examples.append(Example(cut.trajectory, cut.score / 10, str(person)))
    return examples


def _carried(source: Side, target: Side, half: str, seed: int) -> list[float]:
    """The few rated recordings are of the source's people, doing the new task."""
    options, random = Options(seed=seed), np.random.default_rng(seed)
    old, (rated, unrated) = _model(source, half, options), _people(target, half)
    draws = [[rated[index] for index in random.choice(len(rated), FEW, replace=False)] for _ in range(DRAWS)]
    methods = (
        [old],
        [_adapted(old, _people(source, half)[0], unrated, options)],
        [train(few, options) for few in draws],
        [finetune(old, few, options) for few in draws],
    )
    return [
        float(np.abs([_scores(model, unrated) - _ratings(unrated) for model in models]).mean())
        for models in methods
    ]


@cache
def _examples(side: Side) -> list[Example]:
    return load(*side)


def _people(side: Side, half: str) -> tuple[list[Example], list[Example]]:
    """The recordings of that half of the people, and those of the others."""
    examples = _examples(side)
    chosen = HALVES[half](sorted({example.participant for example in examples}))
    return (
        [example for example in examples if example.participant in chosen],
        [example for example in examples if example.participant not in chosen],
    )


@cache
def _model(side: Side, half: str, options: Options) -> Model:
    return train(_people(side, half)[0], options)


def _adapted(model: Model, source: list[Example], target: list[Example], options: Options) -> Model:
    try:
        return adapt(model, source, [example.trajectory for example in target], options)
    except Error as refusal:
        print(f"With seed {options.seed}, the source's model stands in. {refusal}\n", flush=True)
        return model


def _scores(model: Model, examples: Sequence[Example]) -> Float64:
    """By the bare network, so that the source's model is not marked down for refusing another device."""
    found = np.full(len(examples), 5.0)
    windows = {}
    for index, example in enumerate(examples):
        with suppress(Error):
            windows[index] = model.inputs.motion(example.trajectory).windows(0)
    found[list(windows)] = expected_score(predict(model.network, list(windows.values()))[0])
    return found


def _ratings(examples: Sequence[Example]) -> Float64:
    return np.array([10 * example.rating for example in examples])
