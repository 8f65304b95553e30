"""The parts of a new model other than its network: interval, guards, experts' ranges and provenance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32
from surgsdk.errors import needs_extra
from surgsdk.model import codec
from surgsdk.model.file import Experts, Model, Scoring
from surgsdk.model.inputs import MEASURES, Inputs
from surgsdk.model.provenance import Arch, Provenance, Typical
from surgsdk.model.traits import Outline, busier_first, traits_of
from surgsdk.training.assembly.calibration import calibrate
from surgsdk.training.assembly.pooling import calibrate_pooling
from surgsdk.training.data.dataset import Dataset, Fitted
from surgsdk.training.data.screening import Screened
from surgsdk.training.examples import Example
from surgsdk.training.predictions import PASSES
from surgsdk.trajectory import Trajectory

_LEAST_MAX_SECONDS = 30.0
_EXPERT_SHARE = 0.25
_MIDDLE = 0.1, 0.9


def assemble(
    inputs: Inputs,
    screened: Screened,
    data: Dataset,
    fitted: Fitted,
    arch: Arch | None,
    facts: dict[str, Any],
) -> Model:
    """Puts a fitted network together with its interval, its guards and its experts' ranges."""
    with needs_extra("train"):
        from surgsdk.training.guards import fit_experience, fit_guards, folds_of

    unseen = data.where(~np.isnan(fitted.unseen_scores))
    errors = fitted.unseen_scores[~np.isnan(fitted.unseen_scores)] - 10 * unseen.ratings
    network = _runtime.Network(codec.encode(fitted.network))
    spreads = np.array([_runtime.summarise(*network.predict(w, PASSES, 0))[1] for w in unseen.windows])
    calibration = calibrate(errors, spreads, unseen.participants)
    low, high = expert_range(inputs, screened.examples)
    trajectories = [example.trajectory for example in screened.examples]
    counts = {
        "version": _runtime.VERSION,
        "recordings": len(data),
        "participants": len(set(data.participants)),
        "unseen_error": float(np.abs(errors).mean()) if len(errors) else None,
        "guessing_error": _guessing_error(unseen, data) if len(errors) else None,
        "left_out": len(screened.skipped),
    }
    traits = np.array([outline.traits for outline in screened.outlines], np.float64)
    retakes = traits[:0]
    if inputs.view == MEASURES:
        retakes = (
            np.concatenate([windows[1:, 0] for windows in data.windows], dtype=np.float64) / inputs.gain
            + inputs.mean
        )
    # Examples from sheets with different scales share none.
    scales = {(example.scale, example.class_names) for example in screened.examples}
    scale, names = scales.pop() if len(scales) == 1 else (None, None)
    return Model(
        inputs,
        fitted.network,
        Scoring(PASSES, max_seconds(trajectories), **vars(calibration), expert_low=low, expert_high=high),
        fit_guards(inputs, fitted.network, trajectories, screened.outlines, list(data.participants)),
        Provenance("", arch, typical(screened.outlines), scale, names, counts | facts | fitted.report),
        fitted.weights,
        tuple(map(str, screened.skipped)),
        fit_experience(traits_of(inputs), traits, retakes, folds_of(list(data.participants))),
        experts=experts(inputs, screened.examples),
        pooling=calibrate_pooling(errors + 10 * unseen.ratings, 10 * unseen.ratings, unseen.participants),
    )


def _guessing_error(unseen: Dataset, data: Dataset) -> float:
    """That of giving each of these people the mean of everyone else's ratings."""
    guesses = {
        person: data.ratings[data.participants != person].mean() for person in set(unseen.participants)
    }
    return 10 * float(np.abs([guesses[person] for person in unseen.participants] - unseen.ratings).mean())


def typical(outlines: Sequence[Outline]) -> Typical:
    seconds, size = np.median([(outline.duration, outline.size) for outline in outlines], axis=0)
    return Typical(float(seconds), float(size))


def max_seconds(trajectories: Sequence[Trajectory]) -> float:
    """A stream's default length, with room for someone far slower than anyone seen."""
    longest = max(trajectory.duration for trajectory in trajectories)
    return float(np.clip(np.ceil(3 * longest), _LEAST_MAX_SECONDS, _runtime.MAX_SECONDS))


def expert_range(inputs: Inputs, examples: Sequence[Example]) -> tuple[Float32, Float32]:
    """The middle 80% of each metric, over the best-rated quarter of the recordings."""
    whole = Inputs(inputs.tools)  # metrics count the waiting that scoring leaves out
    best = [whole.motion(trajectory).metrics() for trajectory in _best(examples)]
    low, high = np.quantile(best, _MIDDLE, axis=0).astype(np.float32)
    return low, high


def experts(inputs: Inputs, examples: Sequence[Example]) -> Experts | None:
    """The same for each measure, with its median."""
    if inputs.view != MEASURES:
        return None
    plain, seen = [], []
    for motion in map(inputs.motion, _best(examples)):
        order = busier_first(motion)
        plain.append(motion.plain_measures()[order])
        seen.append(motion.measures_by_hand()[order])
    low, high = np.quantile(plain, _MIDDLE, axis=0).astype(np.float32)
    return Experts(low, high, np.median(seen, axis=0))


def _best(examples: Sequence[Example]) -> list[Trajectory]:
    ratings = np.array([example.rating for example in examples])
    bar = max(np.quantile(ratings, 1 - _EXPERT_SHARE, method="higher"), np.unique(ratings)[:2].max())
    return [example.trajectory for example in examples if example.rating >= bar]
