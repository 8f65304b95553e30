"""From rated recordings to a model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32
from surgsdk.errors import Error, Refused, needs_extra
from surgsdk.model import codec
from surgsdk.model.file import Model, Scoring
from surgsdk.model.inputs import STROKE, Inputs
from surgsdk.training.calibration import calibrate
from surgsdk.training.dataset import Dataset, Fitted
from surgsdk.training.examples import Example, Outline, screen
from surgsdk.training.options import Options
from surgsdk.training.planning import plan_inputs, standardised
from surgsdk.training.retakes import retake
from surgsdk.trajectory import Trajectory

_PASSES = 50
_RETAKES = 6
_LEAST_MAX_SECONDS = 30.0
_EXPERT_SHARE = 0.25
_LARGEST_PLAUSIBLE_SIZE = 15.0  # metres


@dataclass(frozen=True)
class Screened:
    """The examples that a model with these inputs can learn from."""

    examples: list[Example]
    outlines: list[Outline]
    skipped: list[str]  # why each of the others was left out

    def dataset(self, inputs: Inputs, seed: int = 0) -> Dataset:
        random = np.random.default_rng(seed)
        return Dataset(
            [training_windows(inputs, example.trajectory, random) for example in self.examples],
            np.array([example.rating for example in self.examples]),
            np.array([example.participant for example in self.examples]),
            np.ones(len(self.examples)),
        )


def train(examples: Sequence[Example], options: Options | None = None) -> Model:
    """Recordings that cannot be used are left out, and named in the model's `left_out`."""
    options = options or Options()
    inputs = plan_inputs([example.trajectory for example in examples], options)
    screened = screen_examples(inputs, examples)
    inputs = standardised(inputs, [inputs.motion(e.trajectory).windows(0) for e in screened.examples])
    data = screened.dataset(inputs, options.seed)
    arch = options.network
    with needs_extra("neural" if arch else "train"):
        if arch:
            from surgsdk.training import neural

            fitted = neural.fit(data, options)
        else:
            from surgsdk.training import ridge

            fitted = ridge.fit(inputs, data, options)
    return assemble(
        inputs, screened, data, fitted, {"arch": arch, "recipe": options.recipe, "seed": options.seed}
    )


def training_windows(inputs: Inputs, trajectory: Trajectory, random: np.random.Generator) -> Float32:
    """A recording's windows. The stroke view has only one, so those of some retakes follow it."""
    windows = [inputs.motion(trajectory).windows(int(random.integers(2**32)))]
    for _ in range(_RETAKES if inputs.view == STROKE else 0):
        with suppress(Refused):  # where trimming leaves too little that was tracked
            windows.append(inputs.motion(retake(trajectory, random)).windows(0))
    return np.concatenate(windows)


def screen_examples(inputs: Inputs, examples: Sequence[Example]) -> Screened:
    if strays := [example.rating for example in examples if not 0 <= example.rating <= 1]:
        raise Error(f"An example's rating runs from 0 to 1, but one is {strays[0]}. Scale the ratings first.")
    outlines, skipped = screen(inputs, [example.trajectory for example in examples])
    usable = [examples[index] for index in outlines]
    if len(usable) < max(2, len(examples) / 2):
        raise Error("\n  ".join([f"Only {len(usable)} of {len(examples)} recordings can be used:", *skipped]))
    if len({example.rating for example in usable}) < 2:
        raise Error(
            "All the recordings have the same rating, so there is nothing to learn. Add other grades."
        )
    if (size := np.median([outline.size for outline in outlines.values()])) > _LARGEST_PLAUSIBLE_SIZE:
        raise Error(f"The tools range over {size:.0f} m. If positions are not in metres, give --units.")
    return Screened(usable, list(outlines.values()), skipped)


def assemble(
    inputs: Inputs, screened: Screened, data: Dataset, fitted: Fitted, provenance: dict[str, Any]
) -> Model:
    """Puts a fitted network together with its interval, its guards and its experts' ranges."""
    with needs_extra("train"):
        from surgsdk.training.guards import fit_guards

    unseen = data.where(~np.isnan(fitted.unseen_scores))
    errors = fitted.unseen_scores[~np.isnan(fitted.unseen_scores)] - 10 * unseen.ratings
    network = _runtime.Network(codec.encode(fitted.network))
    spreads = np.array([_runtime.summarise(*network.predict(w, _PASSES, 0))[1] for w in unseen.windows])
    calibration = calibrate(errors, spreads, unseen.participants)
    low, high = expert_range(inputs, screened.examples)
    trajectories = [example.trajectory for example in screened.examples]
    facts = {
        "version": _runtime.VERSION,
        "recordings": len(data),
        "participants": len(set(data.participants)),
        "typical": typical(screened.outlines),
        "unseen_error": float(np.abs(errors).mean()) if len(errors) else None,
        "left_out": len(screened.skipped),
    }
    return Model(
        inputs,
        fitted.network,
        Scoring(_PASSES, max_seconds(trajectories), **vars(calibration), expert_low=low, expert_high=high),
        fit_guards(inputs, fitted.network, trajectories, screened.outlines, list(data.participants)),
        provenance | facts | fitted.report,
        fitted.weights,
        tuple(screened.skipped),
    )


def typical(outlines: Sequence[Outline]) -> dict[str, float]:
    seconds, size = np.median([(outline.duration, outline.size) for outline in outlines], axis=0)
    return {"seconds": float(seconds), "size": float(size)}


def max_seconds(trajectories: Sequence[Trajectory]) -> float:
    """A stream's default length, with room for someone far slower than anyone seen."""
    longest = max(trajectory.duration for trajectory in trajectories)
    return float(np.clip(np.ceil(3 * longest), _LEAST_MAX_SECONDS, _runtime.MAX_SECONDS))


def expert_range(inputs: Inputs, examples: Sequence[Example]) -> tuple[Float32, Float32]:
    """The middle 80% of each metric, over the best-rated quarter of the recordings."""
    ratings = np.array([example.rating for example in examples])
    bar = max(np.quantile(ratings, 1 - _EXPERT_SHARE, method="higher"), np.unique(ratings)[1])
    whole = Inputs(inputs.tools)  # metrics count the waiting that the stroke view leaves out
    best = [whole.motion(example.trajectory).metrics() for example in examples if example.rating >= bar]
    low, high = np.quantile(best, [0.1, 0.9], axis=0).astype(np.float32)
    return low, high
