"""The cutting paper (arXiv 2205.00934) at its best: its table in its own setting, and its CNN on real data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from benchmarks.accuracy.protocols import FOLDS, REAL, load
from benchmarks.accuracy.ratings import over_seeds
from benchmarks.rated import split
from benchmarks.speed.markdown import table
from surgsdk import Error, Scorer
from surgsdk.arrays import Bool, Float32, Float64, Int64
from surgsdk.simulate import Faults, Style, simulate_cut
from surgsdk.training.data.planning import plan_inputs, standardised
from surgsdk.training.data.screening import screen_examples
from surgsdk.training.evaluation.evaluation import REFUSAL_GUESS
from surgsdk.training.evaluation.measures import nearest_class
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.predictions import expected_score
from surgsdk.training.train import train

CLASSES = 6
PEOPLE, VALIDATING, CUTS = 30, 6, 10  # and as many people again are new
EPOCHS_BETWEEN_TRIALS = 5


class Windows(NamedTuple):
    values: Float32
    labels: Int64
    # What each is judged with: its recording's other windows or, as in the paper, nothing else.
    groups: Int64

    def where(self, chosen: Bool) -> Windows:
        return Windows(self.values[chosen], self.labels[chosen], np.arange(chosen.sum()))

    def pooled(self, probabilities: Float64) -> Float64:
        """The mean of each group, for each window."""
        sums = np.zeros((self.groups.max() + 1, probabilities.shape[1]))
        np.add.at(sums, self.groups, probabilities)
        return np.asarray(sums[self.groups] / np.bincount(self.groups)[self.groups, None])

    def accuracy(self, probabilities: Float64) -> float:
        """Over the groups. Where there are fewer classes than six, each stands for some neighbours."""
        right = self.pooled(probabilities).argmax(1) == self.labels * probabilities.shape[1] // CLASSES
        return float(right[self.firsts].mean())

    @property
    def firsts(self) -> Int64:
        return np.unique(self.groups, return_index=True)[1]


def own_setting(seeds: range, _jobs: int | None) -> None:
    runs = [dict(_table(seed)) for seed in seeds]
    methods = ["Logistic regression", "KNN", "SVM", "CNN, best epoch", "CNN, last epoch", "Default recipe"]
    rows = [
        [
            *name,
            *(over_seeds(each, form) for each in zip(*(run[name] for run in runs), strict=True)),
            *[""] * (len(methods) - len(runs[0][name])),
        ]
        for name in runs[0]
        for form in [".0%" if name[1].endswith("classes") else ".2f"]
    ]
    table("Simulated cuts at one site", ["Tested on", "Measure", *methods], rows)


def last_epoch(seeds: range, _jobs: int | None) -> None:
    """Suite `paper` spares a fifth of the people to choose an epoch, which with few people can cost more."""
    rows = []
    for name in REAL:
        runs = [
            _agreement(*np.hstack([_held_out(name, fold, seed) for fold in range(FOLDS[name])]))
            for seed in seeds
        ]
        rows.append([name, *map(over_seeds, zip(*runs, strict=True))])
    table(
        "The cutting paper's CNN, on all training people and at its last epoch",
        ["Data", "MAE", "Spearman"],
        rows,
    )


def _held_out(name: str, fold: int, seed: int) -> Float64:
    """Two rows: the last epoch's scores, and the ratings."""
    training, held_out = split(load(name), fold, FOLDS[name])
    known, unknown = _sampled([training, held_out], seed)
    *_, [probabilities] = _cnn(known, [unknown], seed)
    return np.array([_scores(unknown, probabilities, len(held_out)), [10 * each.rating for each in held_out]])


def _table(seed: int) -> Iterator[tuple[tuple[str, str], list[float]]]:
    cuts, new = _at_one_site(1234), _at_one_site(1235)
    parts = _sampled([*split(cuts, 2, PEOPLE // VALIDATING), new], seed)
    everything = Windows(*map(np.concatenate, zip(*parts[:2], strict=True)))
    fifth = np.random.default_rng(seed).permutation(len(everything.labels)) % 5
    at_random = [everything.where(chosen) for chosen in (fifth > 1, fifth == 1, fifth == 0)]
    results = Scorer.load(train(cuts, Options(seed=seed)).to_bytes()).score_many(
        each.trajectory for each in new
    )
    ours = np.array([REFUSAL_GUESS if isinstance(each, Error) else each.score for each in results])
    rated = np.array([10 * example.rating for example in new])

    for title, (training, validation, test) in ("Random windows", at_random), ("New people", parts):
        epochs = list(_cnn(training, [validation, test], seed))
        for classes in 2, 3, CLASSES:
            merged = [[each.reshape(len(each), classes, -1).sum(2) for each in pair] for pair in epochs]
            settings = [*_classifiers(training, [validation, test], classes), merged, merged[-1:]]
            best = [max(tried, key=lambda pair: validation.accuracy(pair[0]))[1] for tried in settings]
            row = [test.accuracy(each) for each in best]
            if test is parts[-1]:
                own, true = (nearest_class(each, CLASSES) * classes // CLASSES for each in (ours, rated))
                row.append(float(np.mean(own == true)))
            yield (title, f"{classes} classes"), row
    figures = [_agreement(scores, rated) for scores in (*(_scores(test, p, len(new)) for p in best), ours)]
    for name, column in zip(("MAE", "Spearman"), zip(*figures, strict=True), strict=True):
        yield ("New people", name), list(column)


def _at_one_site(seed: int) -> list[Example]:
    """From one place, in one direction, on one good tracker and with no waiting. Grip and pace stay personal."""
    random, examples = np.random.default_rng(seed), []
    for person, skill in enumerate(np.linspace(0, 1, PEOPLE)):
        own = Style.draw(random)
        style = replace(Style(), grip=own.grip, pace=own.pace, tremor_hz=own.tremor_hz)
        for _ in range(CUTS):
            faults = Faults.draw(float(np.clip(random.normal(skill, 0.08), 0, 1)), random)
            cut = simulate_cut(faults, style, int(random.integers(2**32)))
            examples.append(Example(cut.trajectory, cut.score / 10, f"{person:02}"))
    return examples


def _sampled(parts: Sequence[Sequence[Example]], seed: int) -> list[Windows]:
    """The paper's windows, standardised on the first part. A group is a recording's index in its part."""
    inputs = plan_inputs([example.trajectory for example in parts[0]], Options(recipe="paper"))
    inputs = standardised(inputs, screen_examples(inputs, parts[0]).raw_windows(inputs))
    found = []
    for part in parts:
        screened = screen_examples(inputs, part)
        data, places = screened.dataset(inputs, seed), {id(example): i for i, example in enumerate(part)}
        columns = nearest_class(10 * data.ratings, CLASSES), [places[id(each)] for each in screened.examples]
        labels, groups = np.repeat(columns, [len(each) for each in data.windows], axis=1)
        found.append(Windows(np.concatenate(data.windows), labels, groups))
    return found


def _cnn(training: Windows, others: Sequence[Windows], seed: int) -> Iterator[list[Float64]]:
    """The others' probabilities every few epochs. It stays in float, without the noise that int8 needs."""
    import torch

    from surgsdk.training.neural import FloatNetwork
    from surgsdk.training.neural.schedule import SCHEDULES

    torch.manual_seed(seed)
    schedule, network = SCHEDULES["paper", "cut"], FloatNetwork("cut", training.values.shape[2])
    optimiser = torch.optim.Adam(network.parameters(), schedule.rate, fused=True)
    windows, labels = torch.as_tensor(training.values), torch.as_tensor(training.labels)
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        for batch in torch.randperm(len(windows)).split(schedule.batch):
            optimiser.zero_grad()
            torch.autograd.backward(torch.nn.functional.cross_entropy(network(windows[batch]), labels[batch]))
            optimiser.step()
        if epoch % EPOCHS_BETWEEN_TRIALS == 0:
            yield [network.infer(list(each.values))[1].softmax(1).double().numpy() for each in others]


def _classifiers(training: Windows, others: Sequence[Windows], classes: int) -> list[list[list[Float64]]]:
    """For each kind and each of its settings, its vote on each window of the others."""
    labels = training.labels * classes // CLASSES
    flat = [each.values.reshape(len(each.values), -1) for each in (training, *others)]

    def votes(
        classifier: LogisticRegression | KNeighborsClassifier | SVC, rows: Sequence[Float32]
    ) -> list[Float64]:
        classifier.fit(rows[0], labels)
        return [np.eye(classes)[classifier.predict(each)] for each in rows[1:]]

    kernels = (
        [rbf_kernel(each, flat[0], gamma / flat[0].shape[1]) for each in flat] for gamma in (0.25, 1, 4)
    )
    return [
        [votes(LogisticRegression(alpha=a, max_iter=2000), flat) for a in (1000, 100, 10, 1)],
        [votes(KNeighborsClassifier(k), flat) for k in (1, 5, 15)],
        [votes(SVC(C=c, kernel="precomputed"), kernel) for kernel in kernels for c in (1, 10, 100)],
    ]


def _scores(windows: Windows, probabilities: Float64, recordings: int) -> Float64:
    scores = np.full(recordings, REFUSAL_GUESS, np.float64)
    scores[windows.groups] = expected_score(windows.pooled(probabilities))
    return scores


def _agreement(scores: Float64, rated: Float64) -> tuple[float, float]:
    return float(np.abs(scores - rated).mean()), float(spearmanr(scores, rated)[0])
