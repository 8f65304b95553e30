"""A model for each item of the rating that can be predicted on new people."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from surgsdk.errors import Error
from surgsdk.model.file import Model
from surgsdk.model.items import MOST_ITEMS
from surgsdk.training.examples import Example

# Of the error of guessing the mean. It is twice a whole model's, since several items are several chances.
_LEAST_LEAD = 0.1


def with_items(model: Model, examples: Sequence[Example], train: Callable[[list[Example]], Model]) -> Model:
    """Its provenance says how each item fared, in the raters' own units."""
    names = list(dict.fromkeys(name for example in examples for name in example.items))
    if len(names) > MOST_ITEMS:
        raise Error(f"A model can have {MOST_ITEMS} items, but the examples have {len(names)}.")
    kept: list[bytes] = []
    findings: dict[str, dict[str, Any]] = {}
    for name in names:
        rated = [example for example in examples if name in example.items]
        worst, best = scale = _scale_of(name, rated, len(names))
        findings[name] = {"predictable": False, "error": None, "guessing_error": None}
        if worst == best:
            continue
        ratings = [abs((example.items[name] - worst) / (best - worst)) for example in rated]
        try:
            own = train([
                replace(example, rating=rating, scale=scale, class_names=None, items={})
                for example, rating in zip(rated, ratings, strict=True)
            ])  # fmt: skip
        except Error:  # too few of its recordings are usable, or they were all rated alike
            continue
        if own.scoring.calibrated:
            facts, point = own.provenance.facts, abs(best - worst) / 10
            error, guessing = point * facts["unseen_error"], point * facts["guessing_error"]
            predictable = error <= (1 - _LEAST_LEAD) * guessing
            findings[name] = {"predictable": predictable, "error": error, "guessing_error": guessing}
            if predictable:
                kept.append(_with_facts(own, item=name).to_bytes())
    return replace(_with_facts(model, items=findings), items=tuple(kept)) if names else model


def _with_facts(model: Model, **facts: object) -> Model:
    return replace(model, provenance=replace(model.provenance, facts=model.provenance.facts | facts))


def _scale_of(name: str, rated: Sequence[Example], count: int) -> tuple[float, float]:
    """An equal share of the scale of a total, or else the range that was used, running as the rating does."""
    values = np.array([example.items[name] for example in rated])
    ratings = np.array([example.rating for example in rated])
    low, high = float(values.min()), float(values.max())
    if scale := rated[0].scale:
        totals = scale[0] + (scale[1] - scale[0]) * ratings
        are_parts = np.median(np.abs([sum(example.items.values()) for example in rated] - totals)) < 0.05
        if are_parts and min(scale) / count <= low < high <= max(scale) / count:
            return scale[0] / count, scale[1] / count
    return (low, high) if (values - values.mean()) @ ratings >= 0 else (high, low)
