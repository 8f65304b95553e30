"""The parts of an adapted model other than its network: guards, interval, experts' ranges and provenance."""

from dataclasses import replace
from typing import Any

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.model.file import Guards, Model
from surgsdk.model.traits import Outline
from surgsdk.training.assembly.calibration import Calibration
from surgsdk.training.assembly.trained import expert_range, experts, max_seconds, typical
from surgsdk.training.data.screening import Screened
from surgsdk.training.guards import fit_guards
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
    return replace(
        model,
        scoring=scoring,
        guards=_guards(model, source, target),
        experience=None,
        items=(),
        provenance=provenance,
    )


def _guards(model: Model, source: Screened, target: Screened) -> Guards:
    """Limits that take in all of the target, and as much variety around it as the source has."""
    usual, own = (
        [np.median(column, axis=0) for column in zip(*group.outlines, strict=True)]
        for group in (source, target)
    )
    ratios = np.divide(own[:-1], np.maximum(usual[:-1], 1e-9))
    moved = [
        Outline._make([*(np.array(outline[:-1]) * ratios), outline.traits + own[-1] - usual[-1]])
        for outline in source.outlines
    ]
    people = [example.participant for example in target.examples + source.examples]
    trajectories = [example.trajectory for example in target.examples]
    return fit_guards(model.inputs, model.network, trajectories, target.outlines + moved, people)
