"""From experts' recordings, with no ratings, to a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surgsdk.errors import Error, listing
from surgsdk.model.file import Model
from surgsdk.model.inputs import Inputs
from surgsdk.model.traits import traits_of
from surgsdk.training import costs
from surgsdk.training.assembly.trained import assemble
from surgsdk.training.data.planning import plan_inputs, standardised
from surgsdk.training.data.screening import Screened, screen_unrated
from surgsdk.training.options import Options
from surgsdk.trajectory import Trajectory

FEWEST = 5
_LENIENCE = 2  # experts show nothing of how far from them a novice at the same task can be
# How many times the median's, or what share of it, one demonstration of the same task may have.
_MOST_RATIO = {"time": 4, "size": 2.5, "winding": 3}
_WORDS = {
    "time": "takes {} times as long as",
    "size": "is {} times as large as",
    "winding": "winds {} times as much as",
}


def train_on_demonstrations(trajectories: Sequence[Trajectory], options: Options | None = None) -> Model:
    """Each recording shows the task done well. `surgsdk.model.caveats` says what the scores mean."""
    options = options or Options()
    if options.network:
        raise Error("Only the default recipe can learn from demonstrations. Leave out --arch and --recipe.")
    if len(trajectories) < FEWEST:
        raise Error(
            f"There are too few demonstrations: {len(trajectories)}. Give at least {FEWEST}, or better ten."
        )
    inputs = plan_inputs(trajectories, options)
    screened = screen_unrated(inputs, trajectories, FEWEST)
    _check_alike(inputs, screened)
    inputs = standardised(inputs, screened.raw_windows(inputs))
    screened = replace(screened, examples=[replace(example, rating=1.0) for example in screened.examples])
    data = screened.dataset(inputs, options.seed)
    fitted = costs.from_demonstrations(inputs, data, options.classes)
    facts = {
        "recipe": options.recipe,
        "seed": options.seed,
        "demonstrations": len(data),
        "participants": None,
    }
    model = assemble(inputs, screened, data, fitted, None, facts)
    return replace(model, guards=replace(model.guards, trait_gain=model.guards.trait_gain / _LENIENCE))


def _check_alike(inputs: Inputs, screened: Screened) -> None:
    traits = np.array([outline.traits for outline in screened.outlines], np.float64)
    if len(np.unique(traits, axis=0)) < FEWEST:
        raise Error(f"The demonstrations are copies of each other. Give at least {FEWEST} different ones.")
    names = [trait.name for trait in traits_of(inputs)]
    odd: dict[int, str] = {}
    for name, most in _MOST_RATIO.items():
        values = traits[:, np.equal(names, name)].mean(1)
        ratios = np.exp(values - np.sort(values)[len(values) // 2])
        for index in np.flatnonzero(np.maximum(ratios, 1 / ratios) > most):
            odd.setdefault(int(index), f"It {_WORDS[name].format(f'{ratios[index]:.2g}')} the others.")
    if odd:
        errors = [
            Error(cause, screened.examples[index].trajectory.source or f"recording {index + 1}")
            for index, cause in sorted(odd.items())
        ]
        raise listing(
            "The demonstrations are inconsistent, and may not show one task. Leave out or replace:", errors
        )
