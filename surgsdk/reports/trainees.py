"""The pages on proficiency: one for the class, and one for each trainee."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from hashlib import blake2s
from pathlib import Path
from typing import Any

from surgsdk.errors import Error
from surgsdk.model.items import item_findings
from surgsdk.output.inline import inline
from surgsdk.output.kinds import PAGE, check_output
from surgsdk.output.replacing import PathLike
from surgsdk.proficiency import Assessment, Person, assess
from surgsdk.reports.page import check_page_path, write_page
from surgsdk.scoring.result import rating_of
from surgsdk.scoring.scorer import Scorer
from surgsdk.sheets.frames import Source


class ClassReport(Assessment):
    """The result of `proficiency`."""

    def trainee(self, participant: str) -> TraineeReport:
        for person in self.people:
            if person.participant == participant:
                return TraineeReport(self, person)
        raise Error(f"The sheet has no participant {participant!r}.")

    def save(self, path: PathLike) -> Path:
        """Writes the page, and each trainee's into a folder beside it. Returns that folder."""
        check_page_path(path)
        folder = Path(path).with_name(f"{Path(path).stem}_trainees")
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise Error(f"the trainees' folder cannot be made: {error.strerror}.", folder) from error
        pages = {person.participant: folder / _file_name(person.participant) for person in self.people}
        for page in pages.values():
            check_output(page, PAGE)
        for person in self.people:
            TraineeReport(self, person).save(pages[person.participant])
        self._write({name: f"{folder.name}/{page.name}" for name, page in pages.items()}, path)
        return folder

    def _repr_html_(self) -> str:
        return inline(partial(self._write, {}))

    def _write(self, links: dict[str, str], path: PathLike) -> None:
        outcomes = Counter(person.decide(self.pass_mark).outcome for person in self.people)
        write_page("class.html", path, links=links, outcomes=outcomes, **_shared(self))


@dataclass(frozen=True, repr=False)
class TraineeReport:
    """Its page names nobody else, so it can be handed to the trainee."""

    assessment: Assessment
    person: Person

    def save(self, path: PathLike) -> None:
        write_page("trainee.html", path, person=self.person, **_shared(self.assessment))

    def _repr_html_(self) -> str:
        return inline(self.save)


def proficiency(sheet: Source, scorer: Scorer, **options: Any) -> ClassReport:
    """`surgsdk.proficiency.assess`, with pages."""
    return ClassReport(**vars(assess(sheet, scorer, **options)))


def _shared(found: Assessment) -> dict[str, Any]:
    scorer = found.scorer
    return {
        "found": found,
        "description": scorer.model.provenance.description,
        "caveats": found.caveats,
        "scale": None if scorer.scale == (0, 10) else scorer.scale,
        "rating_of": rating_of,
        "items": {name: own.scale for name, own in scorer.items.items()},
        "findings": item_findings(scorer.model),
    }


def _file_name(participant: str) -> str:
    """Safe on any system whatever the name, different for each, and the same in every run."""
    readable = "-".join(re.findall(r"[a-z0-9]+", participant.lower()))[:40] or "trainee"
    return f"{readable}-{blake2s(participant.encode(errors='replace'), digest_size=4).hexdigest()}.html"
