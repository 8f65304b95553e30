"""What became of one recording among many, where a failure must not stop the rest."""

from typing import Literal, NamedTuple

from surgsdk.errors import Error, Refused
from surgsdk.formats import ReadOptions, examine
from surgsdk.output.replacing import PathLike
from surgsdk.reasons import Reason
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer
from surgsdk.trajectory import Trajectory


class Outcome(NamedTuple):
    """It has a `result` or an `error`, and a `trajectory` if it could be read."""

    trajectory: Trajectory | None
    result: Result | None = None
    error: Error | None = None

    @property
    def status(self) -> Literal["ok", "refused", "error"]:
        return "refused" if self.refusal else "error" if self.error else "ok"

    @property
    def refusal(self) -> Reason | None:
        return self.error.reason if isinstance(self.error, Refused) else None

    @property
    def reason(self) -> str | None:
        """Why it has no score: the refusal's name, or "error"."""
        return str(self.refusal or "error") if self.error else None

    def items(self, scorer: Scorer, passes: int | None = None, seed: int = 0) -> dict[str, Result]:
        """The results for the items of the rating, where the recording as a whole has one."""
        if self.result is None or self.trajectory is None:
            return {}
        found = {
            name: outcome_of(own, self.trajectory, None, passes, seed) for name, own in scorer.items.items()
        }
        return {name: outcome.result for name, outcome in found.items() if outcome.result}


def outcome_of(
    scorer: Scorer,
    recording: PathLike | Trajectory,
    reading: ReadOptions | None = None,
    passes: int | None = None,
    seed: int = 0,
) -> Outcome:
    """Passing on the trajectory's notes is left to the caller."""
    trajectory = None
    try:
        trajectory = (
            recording if isinstance(recording, Trajectory) else examine(recording, reading).sound().logged
        )
        return Outcome(trajectory, scorer.score(trajectory, passes, seed))
    except Error as error:
        return Outcome(trajectory, error=error)
