"""One person's level over several attempts, and what it says beside a pass mark."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from surgsdk import _runtime
from surgsdk.errors import Error
from surgsdk.scoring.result import Result, Scale, rating_of

Verdict = Literal["undecided", "pass", "fail"]
_VERDICTS: tuple[Verdict, ...] = "undecided", "pass", "fail"  # in the order of SURGSDK_OUTCOME_*


@dataclass(frozen=True)
class Decision:
    outcome: Verdict
    # About how many more at the same level would settle it: 0 once it is settled, and None if no number will.
    more_attempts: int | None


@dataclass(frozen=True)
class Level:
    score: float  # the attempts' mean, 0 to 10
    interval: tuple[float, float]  # 90%, for the person's mean rating
    # The interval reaches hypot(lasting, fading) to each side.
    lasting: float  # the error that belongs to the person
    fading: float  # the error that more attempts remove
    attempts: int
    calibrated: bool
    rating: float | None  # the score on the raters' own scale

    def decide(self, pass_mark: float) -> Decision:
        """A pass where the whole interval reaches the mark, and a fail where all of it is below."""
        check_pass_mark(pass_mark)
        outcome, more = _runtime.decide(
            self.score, *self.interval, self.lasting, self.fading, self.attempts, pass_mark
        )
        return Decision(_VERDICTS[outcome], None if more < 0 else more)


def check_pass_mark(pass_mark: object) -> None:
    if not (isinstance(pass_mark, Real) and 0 <= float(pass_mark) <= 10):
        raise Error(f"The pass mark is a score from 0 to 10, not {pass_mark!r:.60}.")


def pool(model: _runtime.Model, scale: Scale | None, results: Iterable[Result | Error]) -> Level:
    given = list(results) if isinstance(results, Iterable) else [None]
    scored = [result for result in given if isinstance(result, Result)]
    if not all(isinstance(result, Result | Error) for result in given):
        raise Error("pool takes a list of results, as score_many gives.")
    if not scored:
        raise Error("There is nothing to pool: no attempt was scored.")
    found = model.pool([(result.score, *result.interval, result.calibrated) for result in scored])
    return Level(*found, rating_of(found[0], scale))
