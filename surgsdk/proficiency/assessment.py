"""A whole class: from a sheet to each person's outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from surgsdk.batch.outcome import outcome_of
from surgsdk.batch.workers import ordered_map
from surgsdk.errors import Error
from surgsdk.formats import ReadOptions
from surgsdk.model.caveats import caveats
from surgsdk.output.notes import tell
from surgsdk.output.progress import track
from surgsdk.proficiency.contrast import Contrast, Group, contrasting_groups
from surgsdk.proficiency.person import RECENT, Attempt, Person, person_of
from surgsdk.proficiency.roster import by_person, find_group, group_of
from surgsdk.scoring.level import check_pass_mark
from surgsdk.scoring.scorer import Scorer
from surgsdk.sheets import Row, read_sheet
from surgsdk.sheets.frames import Source, place_of, title_of


@dataclass(frozen=True, repr=False)
class Assessment:
    """The result of `assess`."""

    name: str
    scorer: Scorer
    people: Sequence[Person]
    pass_mark: float
    contrast: Contrast | None
    last: int | None

    @property
    def rule(self) -> str:
        """Which attempts count."""
        if self.last:
            latest = (
                f"last {self.last} scored attempts count" if self.last > 1 else "last scored attempt counts"
            )
            return f"Each person's {latest}."
        return (
            f"All of a person's scored attempts count, unless their scores clearly rise or fall: "
            f"then only those since the change do, and at least the last {RECENT}."
        )

    @property
    def caveats(self) -> list[str]:
        model = self.scorer.model
        found = caveats(model)
        if model.scoring.calibrated and not model.pooling:
            found.append(
                "The model has not measured how much of its error more attempts remove, so a level's interval is "
                "a cautious width. To measure it, train on five or more people with several recordings each."
            )
        return found

    def records(self) -> list[dict[str, Any]]:
        """One for each person, as `--format json` prints them, and ready for a DataFrame."""
        return [self._record(person) for person in self.people]

    def _record(self, person: Person) -> dict[str, Any]:
        level, decision = person.level, person.decide(self.pass_mark)
        record = {
            "participant": person.participant,
            "group": person.group,
            "attempts": len(person.counted),
            "score": level and level.score,
            "low": level and level.interval[0],
            "high": level and level.interval[1],
            "outcome": decision.outcome,
            "more_attempts": decision.more_attempts,
            "rating": level and level.rating,
            "calibrated": level and level.calibrated,
            "trend": person.trend,
            "earlier_attempts": len(person.scored) - len(person.counted),
            "unscored_attempts": len(person.attempts) - len(person.scored),
            "pass_mark": self.pass_mark,
        }
        if self.contrast:
            record |= {"false_passes": self.contrast.false_passes, "false_fails": self.contrast.false_fails}
        for name in self.scorer.items:
            record[f"item: {name}"] = person.items[name].rating if name in person.items else None
        return record


def assess(
    sheet: Source,
    scorer: Scorer,
    *,
    pass_mark: float | None = None,
    contrast: tuple[str, str] | None = None,
    last: int | None = None,
    sessions: Sequence[str] | None = None,
    reading: ReadOptions | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Assessment:
    """Scores a sheet's recordings, and sets each person's level against a pass mark.

    Args:
        contrast: the novices' group and the experts', from which to find the mark in place of `pass_mark`.
        last: how many of each person's latest attempts count. By default all do, unless they show a trend.
        sessions: the sessions' names in order, where the names do not settle it.
        jobs: how many processes score; one per core by default.
    """
    if (pass_mark is None) == (contrast is None):
        raise Error("Give either a pass mark, or two groups to contrast.")
    if pass_mark is not None:
        check_pass_mark(pass_mark)
    if last is not None and not (isinstance(last, int) and last > 0):
        raise Error(f"last is a number of attempts, from 1, not {last!r}.")
    roster = by_person(read_sheet(sheet, rated=False).rows, sessions)
    groups = [find_group(name, roster) for name in contrast or ()]
    if contrast is not None and (len(groups) != 2 or groups[0] == groups[1]):
        raise Error("A contrast names two different groups: the novices, and then the experts.")

    rows = [row for own in roster.values() for row in own]
    scored = ordered_map(partial(_attempt, scorer, reading), rows, jobs)
    attempts = iter(list(track(scored, "Scoring", len(rows), progress)))
    people = [
        person_of(scorer, name, group_of(own), list(islice(attempts, len(own))), last)
        for name, own in roster.items()
    ]
    if not any(person.level for person in people):
        first = people[0].attempts[0]
        raise Error(
            f"no recording could be scored. The first is {first.file}: {first.problem}", place_of(sheet)
        )

    if pass_mark is not None:
        return Assessment(title_of(sheet), scorer, people, float(pass_mark), None, last)
    found = contrasting_groups(
        *(Group(name, [p.level.score for p in people if p.level and p.group == name]) for name in groups)
    )
    return Assessment(title_of(sheet), scorer, people, found.pass_mark, found, last)


def _attempt(scorer: Scorer, reading: ReadOptions | None, row: Row) -> Attempt:
    outcome = outcome_of(scorer, row.file, row.reading(reading))
    if outcome.trajectory is not None:
        tell(outcome.trajectory.source, outcome.trajectory.notes)
    problem = outcome.error.detail if outcome.error else None
    return Attempt(
        row.file.name, row.session, outcome.result, problem, outcome.items(scorer), outcome.refusal
    )
