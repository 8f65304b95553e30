"""One person's attempts, which of them count, and the level that those show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import correlation
from typing import Literal

from surgsdk.scoring.level import Decision, Level
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer

RECENT = 5  # attempts, which count for someone whose scores are on the move
_CHANCE = 1.96  # standard deviations: scores in a random order pass this one time in twenty

Trend = Literal["rising", "falling"]


@dataclass(frozen=True, eq=False)
class Attempt:
    """It has a `result`, or else a `problem` that says why not."""

    file: str
    session: str | None
    result: Result | None
    problem: str | None = None
    items: Mapping[str, Result] = field(default_factory=dict)


@dataclass(frozen=True)
class Person:
    participant: str
    group: str | None
    attempts: Sequence[Attempt]  # all of them, from the first
    counted: Sequence[Attempt]
    trend: Trend | None
    level: Level | None  # None where no attempt was scored
    items: Mapping[str, Level]

    @property
    def scored(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.result]

    @property
    def which_count(self) -> str:
        if len(self.counted) == len(self.scored):
            return f"all {len(self.counted)}" if len(self.counted) > 1 else str(len(self.counted))
        return f"last {len(self.counted)} of {len(self.scored)}"

    def decide(self, pass_mark: float) -> Decision:
        return self.level.decide(pass_mark) if self.level else Decision("undecided", None)

    def next_step(self, pass_mark: float) -> str:
        """Empty once it is decided."""
        more = self.decide(pass_mark).more_attempts
        if not self.level:
            return "no attempt could be scored"
        if more is None:
            return "no number of attempts at this level will settle it: ask a rater"
        return f"about {more} more attempt{'s' if more > 1 else ''} would settle it" if more else ""


def person_of(
    scorer: Scorer, participant: str, group: str | None, attempts: Sequence[Attempt], last: int | None
) -> Person:
    """The `last` scored attempts count. By default all do, or only the recent ones if they show a trend."""
    scored = [attempt for attempt in attempts if attempt.result]
    trend = trend_of([attempt.result.score for attempt in attempts if attempt.result])
    counted = scored[-(last or (RECENT if trend else len(scored))) :]
    level = scorer.pool(attempt.result for attempt in counted if attempt.result) if counted else None
    items = {
        name: own.pool(results)
        for name, own in scorer.items.items()
        if (results := [attempt.items[name] for attempt in counted if name in attempt.items])
    }
    return Person(participant, group, attempts, counted, trend, level, items)


def trend_of(scores: Sequence[float]) -> Trend | None:
    """Over all orders of n scores, their correlation with time has a variance of 1 / (n - 1)."""
    if len(scores) <= RECENT or len(set(scores)) < 2:
        return None
    strength = correlation(range(len(scores)), scores) * math.sqrt(len(scores) - 1)
    return "rising" if strength > _CHANCE else "falling" if strength < -_CHANCE else None
