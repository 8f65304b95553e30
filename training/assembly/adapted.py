"""The parts of an adapted model other than its network: guards, interval, experts' ranges and provenance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.model.file import Model
from surgsdk.model.traits import Outline, traits_of
from surgsdk.training.assembly.calibration import Calibration
from surgsdk.training.assembly.trained import expert_range, experts, max_seconds, typical
from surgsdk.training.data.screening import Screened
from surgsdk.training.guards import fit_experience, fit_guards, folds_of
from surgsdk.training.predictions import expected_score


def for_target(
    model: Model, source: Screened, target: Screened, probabilities: Float64, facts: dict[str, Any]
) -> Model:
    old = model.scoring
    interval = Calibration(old.calibrated, old.margin, old.margin_per_spread).widened()
    seconds = max(old.max_seconds, max_seconds([example.trajectory for example in target.examples]))
    scoring = replace(old, max_seconds=seconds, **vars(interval))

    # The target's best stand for experts only if they are any good.
    ratings = expected_score(probabilities) / 10
    if np.ptp(ratings) and np.quantile(ratings, 0.75) > np.mean([each.rating for each in source.examples]):
        examples = [
            replace(each, rating=rating) for each, rating in zip(target.examples, ratings, strict=True)
        ]
        low, high = expert_range(model.inputs, examples)
        scoring = replace(scoring, expert_low=low, expert_high=high)
        model = replace(model, experts=experts(model.inputs, examples))

    # What was measured on the source's people says nothing about this network or this target.
    facts = {
        name: value for name, value in model.provenance.facts.items() if name not in ("int8_shift", "items")
    } | {
        "unseen_error": None,
        "left_out": len(source.skipped + target.skipped),
        "adapted": facts | {"recordings": len(ratings), "mean_score": round(10 * float(ratings.mean()), 2)},
    }
    provenance = replace(model.provenance, typical=typical(target.outlines), facts=facts)
    # The limits take in all of the target, and as much variety around it as the source has.
    outlines = target.outlines + _moved(source.outlines, target.outlines)
    people = [example.participant for example in target.examples + source.examples]
    trajectories = [example.trajectory for example in target.examples]
    traits = np.array([outline.traits for outline in outlines], np.float64)
    return replace(
        model,
        scoring=scoring,
        guards=fit_guards(model.inputs, model.network, trajectories, outlines, people),
        experience=fit_experience(traits_of(model.inputs), traits, traits[:0], folds_of(people)),
        provenance=provenance,
        pooling=None,
        items=(),
    )


def _moved(source: Sequence[Outline], target: Sequence[Outline]) -> list[Outline]:
    """The source's motions, as they would be around the target's usual one and through its tracker."""
    old, new = (
        Outline._make(np.median(each, axis=0) for each in zip(*group, strict=True))
        for group in (source, target)
    )
    return [
        new._replace(
            duration=outline.duration * new.duration / old.duration,
            size=outline.size * new.size / old.size,
            traits=outline.traits + new.traits - old.traits,
        )
        for outline in source
    ]
