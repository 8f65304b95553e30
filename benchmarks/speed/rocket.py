"""The default recipe against aeon's MiniRocket with ridge: training, evaluating and scoring procedures."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter

import numpy as np
from aeon.transformations.collection.convolution_based import MiniRocket
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

import surgsdk
from benchmarks.speed import trials
from benchmarks.speed.markdown import figure, table, times
from benchmarks.speed.timing import race
from surgsdk.arrays import Float32
from surgsdk.training.evaluation import evaluate
from surgsdk.training.evaluation.cross_validation import assign_folds
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.train import train

# MiniRocket takes series of one length, and its time grows with that. The first sees a 3-minute trial at 30 Hz,
# as we do. The second is what the accuracy benchmark gives it.
_STEPS = {"MiniRocket at 30 Hz": 5400, "MiniRocket on 128 steps": 128}
_HEADER = ["", "surgsdk", *(part for name in _STEPS for part in (name, "Lead"))]


class Rocket:
    def __init__(self, examples: Sequence[Example], steps: int) -> None:
        self.steps = steps
        series = np.array([self._series(example.trajectory) for example in examples])
        self.mean, self.gain = series.mean((0, 2))[:, None], 1 / (series.std((0, 2))[:, None] + 1e-9)
        self.rocket, scaler = MiniRocket(random_state=0), StandardScaler()
        features = scaler.fit_transform(self.rocket.fit_transform((series - self.mean) * self.gain))
        ridge = RidgeCV(np.logspace(-1, 6, 15)).fit(features, [10 * example.rating for example in examples])
        # Folded into one product, which spares each score scikit-learn's checks.
        self.slopes = ridge.coef_ / scaler.scale_
        self.offset = ridge.intercept_ - scaler.mean_ @ self.slopes

    def score(self, trajectory: surgsdk.Trajectory) -> float:
        features = self.rocket.transform(((self._series(trajectory) - self.mean) * self.gain)[None])
        return float(features[0] @ self.slopes + self.offset)

    def _series(self, trajectory: surgsdk.Trajectory) -> Float32:
        """Channels x steps, of the nearest frames: positions from the first, rotations and extras."""
        rows = np.linspace(0, len(trajectory) - 1, self.steps).round().astype(int)
        poses = trajectory.position[rows] - trajectory.position[0, 0], trajectory.rotation[rows]
        extras = (values[rows] for values in trajectory.extras.values())
        return np.vstack([*(part.reshape(self.steps, -1).T for part in poses), *extras], dtype=np.float32)


def training(rounds: int) -> None:
    examples, trial, scorer = trials.examples(), trials.trial(180), trials.scorer()
    Rocket(examples[:4], 128).score(trial)  # compiles it
    ours = _seconds(partial(train, examples, Options(progress=False)))
    rockets, fits = [], []
    for steps in _STEPS.values():
        fits.append(_seconds(lambda steps=steps: rockets.append(Rocket(examples, steps))))
    jobs = {index: partial(each.score, trial) for index, each in enumerate([scorer, *rockets])}
    scores = [timing.median / 1e3 for timing in race(jobs, rounds // 2 + 1).values()]
    rows = [_row("`train`, s", ours, *fits), _row("Poses to score, ms", *scores)]
    table("40 trials of about 3 minutes by four arms, on one core", _HEADER, rows)


def evaluation() -> None:
    """The peer's folds are alike, and slow, so it runs only the first and is charged that for each."""
    examples = trials.examples()
    folds = assign_folds(examples, "participant", None)
    Rocket(examples[:4], 128).score(examples[0].trajectory)

    def first_fold(steps: int) -> list[float]:
        rocket = Rocket([examples[index] for index in np.flatnonzero(folds != 0)], steps)
        return [rocket.score(examples[index].trajectory) for index in np.flatnonzero(folds == 0)]

    ours = _seconds(partial(evaluate, examples, Options(progress=False), jobs=1))
    theirs = [len(set(folds)) * _seconds(partial(first_fold, steps)) for steps in _STEPS.values()]
    table("The same trials, in eight folds", _HEADER, [_row("`evaluate`, s", ours, *theirs)])


def _seconds(job: Callable[[], object]) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def _row(name: str, ours: float, *theirs: float) -> list[str]:
    return [name, figure(ours), *(cell for time in theirs for cell in (figure(time), times(time / ours)))]
