"""Training and scoring as a scikit-learn estimator."""

import os
import warnings
from typing import Any, ClassVar, Literal, Self

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error, Refused, needs_extra
from surgsdk.formats import ReadOptions, read
from surgsdk.model.provenance import Arch
from surgsdk.scoring.scorer import Scorer
from surgsdk.training.examples import Example
from surgsdk.training.options import Options, Recipe
from surgsdk.training.train import train
from surgsdk.trajectory import Trajectory

with needs_extra("train"):
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d


class MotionRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts ratings, in their own units, from recordings.

    X is a sequence of paths or trajectories, or a DataFrame with them in its `file` column. Who made each comes
    from its `participant` column or from `groups`. Without either, the model's intervals are uncalibrated.

    Args:
        scale: the worst and the best possible rating. By default, the lowest and the highest in y.
        refused: what `predict` gives, with a warning, for motion that cannot fairly be scored: the mean
            training rating, so that metrics count it as a guess, or NaN.

    Attributes:
        model_: the trained model, to save.
        scorer_: its scorer, for intervals, refusals and pooling.
    """

    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        scale: tuple[float, float] | None = None,
        *,
        refused: Literal["mean", "nan"] = "mean",
        arch: Arch | None = None,
        recipe: Recipe = "auto",
        classes: int | None = None,
        epochs: int | None = None,
        reading: ReadOptions | None = None,
        random_state: int = 0,
    ) -> None:
        self.scale, self.refused, self.reading, self.random_state = scale, refused, reading, random_state
        self.arch, self.recipe, self.classes, self.epochs = arch, recipe, classes, epochs

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        if y is None:
            raise ValueError("MotionRegressor requires y to be passed, but the target y is None.")
        if self.refused not in ("mean", "nan"):
            raise ValueError(f'refused is "mean" or "nan", not {self.refused!r}.')
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=float, input_name="y"), warn=True)
        if groups is None:
            groups = X["participant"] if "participant" in getattr(X, "columns", ()) else [""] * len(y)
        recordings = self._read(X)
        check_consistent_length(recordings, y, groups)
        worst, best = map(float, (y.min(), y.max()) if self.scale is None else self.scale)
        if worst == best or y.min() < min(worst, best) or y.max() > max(worst, best):
            raise ValueError(f"The ratings must differ, and lie on the scale from {worst:g} to {best:g}.")
        examples = [
            Example(recording, abs((rating - worst) / (best - worst)), str(person), scale=(worst, best))
            for recording, rating, person in zip(recordings, y.tolist(), groups, strict=True)
        ]
        options = Options(self.arch, self.recipe, self.classes, self.epochs, seed=self.random_state or 0)
        self.model_ = train(examples, options)
        self.scorer_ = Scorer.load(self.model_)
        self.mean_ = float(y.mean())
        return self

    def predict(self, X: Any) -> Float64:
        check_is_fitted(self)
        ratings = []
        for result in self.scorer_.score_many(self._read(X)):
            if isinstance(result, Refused):
                warnings.warn(f"Predicting {self.refused} for a refused recording. {result}", stacklevel=2)
                ratings.append(self.mean_ if self.refused == "mean" else np.nan)
            elif isinstance(result, Error):
                raise result
            else:
                ratings.append(np.nan if result.rating is None else result.rating)
        return np.array(ratings, np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def _read(self, X: Any) -> list[Trajectory]:
        if hasattr(X, "columns"):
            X = X["file"] if "file" in X.columns else X.to_numpy()
        if isinstance(X, np.ndarray) and X.shape[1:] == (1,):
            X = X[:, 0]
        given = [None] if isinstance(X, str | os.PathLike | Trajectory) else list(X)
        if not all(isinstance(each, str | os.PathLike | Trajectory) for each in given):
            raise ValueError("X is a sequence of paths or trajectories, or a DataFrame with a file column.")
        return [each if isinstance(each, Trajectory) else read(each, self.reading) for each in given]
