"""One person's attempts, which of them count, and the level that those show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import correlation
from typing import Literal

from surgsdk.reasons import Reason
from surgsdk.scoring.level import Decision, Level
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer

RECENT = 5  # attempts, which count however the scores move
_CHANCE = 1.96  # standard deviations: scores in a random order pass this one time in twenty
_MAYBE_BOTCHED = Reason.UNFAMILIAR_MOTION, Reason.NO_CONTACT  # the others tell of the equipment

Trend = Literal["rising", "falling"]


@dataclass(frozen=True, eq=False)
class Attempt:
    """It has a `result`, or else a `problem` that says why not."""

    file: str
    session: str | None
    result: Result | None
    problem: str | None = None
    items: Mapping[str, Result] = field(default_factory=dict)
    refusal: Reason | None = None


@dataclass(frozen=True)
class Person:
    participant: str
    group: str | None
    attempts: Sequence[Attempt]  # all of them, from the first
    counted: Sequence[Attempt]
    trend: Trend | None
    level: Level | None  # None where no attempt was scored
    items: Mapping[str, Level]
    most_counted: int | None = None

    @property
    def scored(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.result]

    @property
    def which_count(self) -> str:
        if len(self.counted) == len(self.scored):
            return f"all {len(self.counted)}" if len(self.counted) > 1 else str(len(self.counted))
        return f"last {len(self.counted)} of {len(self.scored)}"

    def is_pass_withheld(self, pass_mark: float) -> bool:
        """Whether they would pass, but not if the attempts that were refused for their motion deserved 0."""
        if not self.level:
            return False
        earlier = self.scored[: -len(self.counted)]
        since = self.attempts[self.attempts.index(earlier[-1]) :] if earlier else self.attempts
        botched, low = sum(attempt.refusal in _MAYBE_BOTCHED for attempt in since), self.level.interval[0]
        return botched > 0 and low * len(self.counted) / (len(self.counted) + botched) < pass_mark <= low

    def decide(self, pass_mark: float) -> Decision:
        if self.is_pass_withheld(pass_mark):
            return Decision("undecided", None)
        decision = self.level.decide(pass_mark) if self.level else Decision("undecided", None)
        if self.most_counted and len(self.counted) + (decision.more_attempts or 0) > self.most_counted:
            return Decision("undecided", None)  # new attempts would only push out old ones
        return decision

    def next_step(self, pass_mark: float) -> str:
        """Empty once it is decided."""
        more = self.decide(pass_mark).more_attempts
        if not self.level:
            return "no attempt could be scored"
        if self.is_pass_withheld(pass_mark):
            return "the motion that was refused could overturn a pass, so a rater should look at it"
        if more is None:
            return "no number of attempts at this level will settle it; a better level or a rater can"
        return f"about {more} more attempt{'s' if more > 1 else ''} would settle it" if more else ""


def person_of(
    scorer: Scorer, participant: str, group: str | None, attempts: Sequence[Attempt], last: int | None
) -> Person:
    """The `last` scored attempts count. By default all do, or only those since the scores last changed."""
    scored = [attempt for attempt in attempts if attempt.result]
    scores = [attempt.result.score for attempt in attempts if attempt.result]
    counted = scored[-last if last else steady_from(scores) :]
    level = scorer.pool(attempt.result for attempt in counted if attempt.result) if counted else None
    items = {
        name: own.pool(results)
        for name, own in scorer.items.items()
        if (results := [attempt.items[name] for attempt in counted if name in attempt.items])
    }
    return Person(participant, group, attempts, counted, trend_of(scores), level, items, last)


def steady_from(scores: Sequence[float]) -> int:
    """Where the latest scores with no trend begin: those before the clearest step go, for as long as there is one."""
    start = 0
    while trend_of(rest := scores[start:]):
        count, sums = len(rest), list(accumulate(rest, initial=0.0))
        steps = {
            cut: abs(sums[cut] - cut * sums[-1] / count) / math.sqrt(cut * (count - cut))
            for cut in range(1, count)
        }
        start += min(max(steps, key=steps.__getitem__), count - RECENT)
    return start


def trend_of(scores: Sequence[float]) -> Trend | None:
    """Over all orders of n scores, their correlation with time has a variance of 1 / (n - 1)."""
    if len(scores) <= RECENT or len(set(scores)) < 2:
        return None
    strength = correlation(range(len(scores)), scores) * math.sqrt(len(scores) - 1)
    return "rising" if strength > _CHANCE else "falling" if strength < -_CHANCE else None
