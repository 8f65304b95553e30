"""The cutting paper's table: its CNN beside three classifiers that are given the same windows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from surgsdk.arrays import Float32, Float64
from surgsdk.errors import Error
from surgsdk.scoring.scorer import Scorer
from surgsdk.training.evaluation.measures import nearest_class
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.train import train

PAPER_CLASSES = (2, 3, 6)
CLASSIFIERS = ("logistic", "knn", "svm", "cnn")
# An SVM's cost grows with the square of its examples, and one recording's windows are much alike.
MOST_WINDOWS = 5000


def classify(
    training: Sequence[Example], held_out: Sequence[Example], options: Options, classes: int
) -> dict[str, Float64]:
    """Each classifier's class for each held-out recording, as a score. NaN where it has no windows."""
    options = replace(options, arch="cut", recipe="paper", classes=classes)
    scorer = Scorer.load(train(training, options).to_bytes())
    inputs, labels = _training_windows(scorer, training, classes)
    rivals = {
        "logistic": LogisticRegression(max_iter=2000),
        "knn": KNeighborsClassifier(min(5, len(labels))),
        "svm": SVC(),
    }
    if len(set(labels)) == 1:
        rivals = dict.fromkeys(rivals, DummyClassifier())
    for rival in rivals.values():
        rival.fit(inputs, labels)

    chosen = {name: np.full(len(held_out), np.nan) for name in CLASSIFIERS}
    for index, windows in _windows(scorer, held_out).items():
        chosen["cnn"][index] = scorer.predict(windows, passes=0)[0].mean(axis=0).argmax()
        for name, rival in rivals.items():
            chosen[name][index] = np.bincount(rival.predict(windows.reshape(len(windows), -1))).argmax()
    return {name: values * 10 / (classes - 1) for name, values in chosen.items()}


def _training_windows(scorer: Scorer, examples: Sequence[Example], classes: int) -> tuple[Float32, list[int]]:
    rated = nearest_class(np.array([10 * example.rating for example in examples]), classes)
    each = max(1, MOST_WINDOWS // len(examples))
    pairs = [
        (window.ravel(), int(rated[index]))
        for index, windows in _windows(scorer, examples).items()
        for window in windows[:each]
    ]
    return np.array([window for window, _ in pairs]), [label for _, label in pairs]


def _windows(scorer: Scorer, examples: Sequence[Example]) -> dict[int, Float32]:
    found = {}
    for index, example in enumerate(examples):
        try:
            found[index] = scorer.windows(example.trajectory)
        except Error:
            continue
    return found
