"""The held-out predictions, and the figures that follow from them."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from surgsdk.arrays import Float64, Int64
from surgsdk.errors import needs_extra
from surgsdk.output.inline import inline
from surgsdk.output.replacing import PathLike
from surgsdk.sheets import Agreement
from surgsdk.training.evaluation import measures
from surgsdk.training.evaluation.measures import Bootstrap, Estimate
from surgsdk.training.evaluation.verdict import verdict

REFUSAL_GUESS = 5.0
LABELS = {
    "model": "This model",
    "mean": "Always the mean",
    "duration": "Duration alone",
    "metrics": "Classical metrics",
    "blind": "Ignoring the motion",
    "logistic": "Logistic regression",
    "knn": "KNN",
    "svm": "SVM",
    "cnn": "The paper's CNN",
}


@dataclass(frozen=True)
class Prediction:
    """One recording, as graded by methods that were fitted without it. All figures are from 0 to 10.

    A recording that was not scored has a `reason` and a `message`, no `interval`, and a `score` of 5.
    """

    file: str
    participant: str
    session: str | None
    fold: int
    rated: float
    score: float
    interval: tuple[float, float] | None
    reason: str | None
    message: str | None
    baselines: dict[str, float]
    blind_interval: tuple[float, float]
    paper: dict[int, dict[str, float]]

    @property
    def covered(self) -> bool | None:
        """Whether the interval holds the rating."""
        return None if self.interval is None else _holds(self.interval, self.rated)


@dataclass(frozen=True)
class Method:
    """How close one way of grading came to the ratings. `excess_mae` is its MAE less the model's."""

    mae: Estimate
    spearman: Estimate
    accuracy: Estimate
    excess_mae: Estimate


@dataclass(frozen=True)
class Intervals:
    """The share of ratings inside their intervals, and the mean width, over the scored recordings."""

    coverage: Estimate
    width: Estimate


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`. `predictions` are in the examples' order."""

    predictions: tuple[Prediction, ...]
    by: str
    class_names: tuple[str, ...]
    agreement: Agreement | None = None
    description: str = ""

    @cached_property
    def methods(self) -> dict[str, Method]:
        """The "model", and the baselines "mean", "duration" and "metrics"."""
        scores = {"model": self._scores}
        for name in self.predictions[0].baselines:
            scores[name] = np.array([prediction.baselines[name] for prediction in self.predictions])
        own_errors = abs(self._scores - self._rated)
        return {
            name: Method(
                mae=self._bootstrap.mean(abs(values - self._rated)),
                spearman=self._bootstrap.spearman(values, self._rated),
                accuracy=self._accuracy(values, len(self.class_names)),
                excess_mae=self._bootstrap.mean(abs(values - self._rated) - own_errors),
            )
            for name, values in scores.items()
        }

    @cached_property
    def intervals(self) -> dict[str, Intervals]:
        """The "model"'s 90% intervals, and "blind" ones that ignore the motion."""
        return {
            "model": self._intervals([p.interval for p in self.predictions]),
            "blind": self._intervals([p.interval and p.blind_interval for p in self.predictions]),
        }

    @cached_property
    def paper(self) -> dict[int, dict[str, Estimate]]:
        """The cutting paper's table, where it was asked for: {classes: {classifier: accuracy}}."""
        return {
            classes: {
                name: self._accuracy(np.array([p.paper[classes][name] for p in self.predictions]), classes)
                for name in names
            }
            | {"model": self._accuracy(self._scores, classes)}
            for classes, names in self.predictions[0].paper.items()
        }

    @property
    def confusion(self) -> Int64:
        """Counts, with a row for each rated class and a column for the class nearest the score."""
        return measures.confusion(self._rated, self._scores, len(self.class_names))

    @property
    def refusals(self) -> dict[str, int]:
        return dict(Counter(p.reason for p in self.predictions if p.reason).most_common())

    @property
    def verdict(self) -> list[str]:
        """What the figures mean, in sentences."""
        return verdict(self._figures) + ([str(self.agreement)] if self.agreement else [])

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON values."""
        predictions = [asdict(p) | {"covered": p.covered} for p in self.predictions]
        return {"verdict": self.verdict, **self._figures, "predictions": predictions}

    def save(self, path: PathLike) -> None:
        """Writes the page: one HTML file."""
        with needs_extra("report"):
            from surgsdk.reports.evaluation_page import write_evaluation
        write_evaluation(self.to_dict(), path)

    def _repr_html_(self) -> str:
        return inline(self.save)

    @cached_property
    def _figures(self) -> dict[str, Any]:
        refused = np.array([float(p.reason is not None) for p in self.predictions])
        return {
            "by": self.by,
            "optimistic": self.by != "participant",
            "folds": len({p.fold for p in self.predictions}),
            "recordings": len(self.predictions),
            "participants": self._bootstrap.people,
            "methods": {name: {"label": LABELS[name], **asdict(m)} for name, m in self.methods.items()},
            "intervals": {name: {"label": LABELS[name], **asdict(i)} for name, i in self.intervals.items()},
            "refused": asdict(self._bootstrap.mean(refused)),
            "refusals": self.refusals,
            "class_names": list(self.class_names),
            "confusion": self.confusion.tolist(),
            "agreement": self.agreement and self.agreement._asdict(),
            "description": self.description,
            "paper": {
                str(classes): {name: {"label": LABELS[name], **asdict(e)} for name, e in row.items()}
                for classes, row in self.paper.items()
            },
        }

    def _accuracy(self, scores: Float64, classes: int) -> Estimate:
        right = measures.nearest_class(scores, classes) == measures.nearest_class(self._rated, classes)
        return self._bootstrap.mean(right.astype(np.float64))

    def _intervals(self, intervals: list[tuple[float, float] | None]) -> Intervals:
        covered, widths = np.array(
            [
                (_holds(interval, rated), interval[1] - interval[0]) if interval else (np.nan, np.nan)
                for interval, rated in zip(intervals, self._rated, strict=True)
            ],
            np.float64,
        ).T
        return Intervals(self._bootstrap.mean(covered), self._bootstrap.mean(widths))

    @cached_property
    def _rated(self) -> Float64:
        return np.array([prediction.rated for prediction in self.predictions])

    @cached_property
    def _scores(self) -> Float64:
        return np.array([prediction.score for prediction in self.predictions])

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap([prediction.participant for prediction in self.predictions])


def _holds(interval: tuple[float, float], rated: float) -> bool:
    rounding = 1e-5  # the runtime's bounds are float32
    return interval[0] - rounding <= rated <= interval[1] + rounding
