"""The measures that a model's score rests on, each beside the experts' range, and what each cost."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.model.traits import Role, Trait, busier_first, traits_of
from surgsdk.motion.episodes import tool_of
from surgsdk.reports.recording.standings import Metric, Standing
from surgsdk.reports.recording.wording import WORDS, Words, words_of
from surgsdk.scoring.scorer import Scorer

_STEPS = 8
_LEAST_COST = 0.05  # points
_LEAST_SWAY = 0.1  # of the measure that sways the score most
_SCALE_NAMES: dict[int | None, str] = {0: " (fine)", 2: " (broad)"}

type Score = Callable[[Float64], Float64]


@dataclass(frozen=True)
class Driver(Standing):
    """`tool` is empty where it is of no one tool. `owner` says in words whose it is."""

    trait: Trait
    owner: str
    cost: float = 0.0  # the points that the experts' typical value would have gained

    @property
    def words(self) -> Words:
        return words_of(self.trait, self.high)

    @property
    def metric(self) -> Metric:
        metric = self.words.metric
        return replace(metric, label=metric.label + _SCALE_NAMES.get(self.trait.scale, ""))

    @property
    def is_worse(self) -> bool:
        return self.cost >= _LEAST_COST


def drivers(scorer: Scorer, motion: _runtime.Motion, score: float, names: Mapping[str, str]) -> list[Driver]:
    """Empty where the model holds no experts' measures, as the papers' networks do not."""
    inputs, experts = scorer.model.inputs, scorer.model.experts
    traits = traits_of(inputs)
    if experts is None or {each.shape for each in vars(experts).values()} != {(len(traits),)}:
        return []
    order, seen = busier_first(motion), motion.measures_by_hand().astype(np.float64)
    typical = experts.typical[order].astype(np.float64)
    figures = np.transpose([motion.plain_measures(), experts.low[order], experts.high[order]]).tolist()

    # One measure at several scales is one thing to a trainee.
    groups: dict[Trait, dict[int, Driver]] = {}
    for index, (trait, (value, low, high)) in enumerate(zip(traits, figures, strict=True)):
        if trait.name in WORDS:
            owners = [trait.extra] if trait.extra else trait.tools
            tool = tool_of(trait.extra, inputs) if trait.extra else owners[0] if len(owners) == 1 else ""
            owner = " and ".join(names[name] for name in owners) if len(names) > 1 else ""
            driver = Driver(tool, trait.name, value, low, high, trait, owner)
            groups.setdefault(trait._replace(scale=None), {})[index] = driver
    members, astray = np.zeros((2, len(groups), len(traits)))
    for row, group in enumerate(groups.values()):
        members[row, list(group)] = 1
        astray[row, list(group)] = [_is_astray(driver) for driver in group.values()]

    score_of = _scoring(scorer, motion)
    costs = _gains(score_of, seen, astray * (typical - seen))
    costs = _gains(score_of, seen, (costs > 0)[:, None] * astray * (typical - seen)).clip(0)
    costs *= min(1.0, (10 - score) / max(costs.sum(), 1e-9))
    deviation = members / np.where(inputs.gain > 0, inputs.gain, np.inf)
    sway = np.maximum(
        *(abs(score_of(typical + side * deviation) - score_of(typical[None])) for side in (-1, 1))
    )
    return [
        replace(max(group.values(), key=_is_telling), cost=float(cost))
        for group, cost, own_sway in zip(groups.values(), costs, sway, strict=True)
        if cost >= _LEAST_COST or own_sway > _LEAST_SWAY * sway.max()
    ]


def _is_astray(driver: Driver) -> bool:
    return driver.side == "above" or (driver.side == "below" and driver.trait.role is not Role.FAULT)


def _is_telling(driver: Driver) -> tuple[bool, bool, float]:
    """The middle scale stands for the others, unless only they are astray."""
    return _is_astray(driver), driver.trait.scale == 1, driver.excess


def _scoring(scorer: Scorer, motion: _runtime.Motion) -> Score:
    """From rows of measures by hand to scores."""
    inputs, (mirror, lead) = scorer.model.inputs, motion.hands()

    def score(rows: Float64) -> Float64:
        blended = lead * rows + (1 - lead) * rows[:, mirror]
        probabilities, _ = scorer.predict(((blended - inputs.mean) * inputs.gain)[:, None], passes=0)
        return np.asarray(probabilities @ np.linspace(0.0, 10.0, probabilities.shape[1]))

    return score


def _gains(score: Score, start: Float64, changes: Float64) -> Float64:
    """Makes all the changes, a little of each in turn, so that their gains add up to that of the whole."""
    walk = np.vstack([start, np.tile(changes / _STEPS, (_STEPS, 1))]).cumsum(axis=0)
    return np.asarray(np.diff(score(walk)).reshape(_STEPS, -1).sum(axis=0))
