"""A whole study: from a sheet to a page and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from surgsdk.errors import Error
from surgsdk.formats import ReadOptions, read
from surgsdk.model.caveats import caveats
from surgsdk.output.inline import inline
from surgsdk.output.notes import tell
from surgsdk.output.replacing import PathLike, replacing
from surgsdk.output.rows import write_csv
from surgsdk.reports.charts import series
from surgsdk.reports.learning import curves, measuring, unmodelled
from surgsdk.reports.learning.analysis import BESIDE_SCORE, analyse
from surgsdk.reports.learning.anova import MOST_CELLS_IN_PAIRS
from surgsdk.reports.learning.design import arrange
from surgsdk.reports.learning.findings import Finding, findings
from surgsdk.reports.learning.headline import Test
from surgsdk.reports.learning.ideal_path import IdealPath
from surgsdk.reports.page import check_page_path, write_page
from surgsdk.scoring.scorer import Scorer
from surgsdk.sheets import read_sheet
from surgsdk.sheets.frames import Source, place_of, title_of
from surgsdk.trajectory import Trajectory

NO_SESSION = "The sheet gives it no session."
NO_MODEL = (
    "No model was used. The score on this page is economy of motion: less time, turning, curvature, rotation and "
    "gripping, and hands that move together. It is relative: 5 is the mean of these recordings of the same task, and "
    "a standard deviation is 1.7 points. It is no grade, and it favours an attempt that was hurried or left unfinished."
)


@dataclass(frozen=True)
class Study:
    """The result of `study`.

    Attributes:
        tests: the headline tests of "group", "session", "group x session", "stage" and "group x stage".
        tables: pandas frames, by the names of their CSV files.
        description: what the model was trained on.
        caveats: what a reader must know of the scores.
    """

    name: str
    tests: dict[str, Test]
    tables: dict[str, pd.DataFrame]
    description: str = ""
    caveats: Sequence[str] = ()

    @property
    def findings(self) -> dict[str, Finding]:
        """Each headline test as a question and its answer."""
        return findings(self.tests, self.tables["participants"]["group"].nunique())

    @property
    def left_out(self) -> pd.DataFrame:
        """The recordings that are in no figure, each with a `message` that says why."""
        recordings = self.tables["recordings"]
        unused = recordings[recordings["score"].isna() | recordings["session"].isna()]
        return unused.assign(message=unused["message"].where(unused["score"].isna(), NO_SESSION))

    def save(self, path: PathLike) -> Path:
        """Writes the page, and the tables into a folder beside it. Returns that folder."""
        check_page_path(path)
        folder = Path(path).with_name(f"{Path(path).stem}_tables")
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise Error(f"the tables' folder cannot be made: {error.strerror}.", folder) from error
        self._write_page(path)
        for name, table in self.tables.items():
            cells = table.astype(object).where(table.notna(), None)
            with replacing(folder / f"{name}.csv") as file:
                write_csv(file, list(table.columns), cells.itertuples(index=False))
        return folder

    def _repr_html_(self) -> str:
        return inline(self._write_page)

    def _write_page(self, path: PathLike) -> None:
        recordings, people, by_session = (
            self.tables[name] for name in ("recordings", "participants", "sessions")
        )
        groups = recordings["group"].cat.categories
        beside = [name for name in BESIDE_SCORE if name in by_session]
        others = [
            name
            for name in ("expert_probability", "uncertainty", *unmodelled.CLASSICAL)
            if name in by_session
        ]
        write_page(
            "study.html",
            path,
            name=self.name,
            description=self.description,
            caveats=self.caveats,
            tests=self.tests,
            findings=self.findings,
            tables={name: table.to_dict("records") for name, table in self.tables.items()},
            left_out=self.left_out.to_dict("records"),
            groups={group: series(index)["color"] for index, group in enumerate(groups)},
            sessions=list(recordings["session"].cat.categories),
            most_cells=MOST_CELLS_IN_PAIRS,
            scales=curves.SCALES,
            sketches=curves.sketches(recordings.dropna(subset=["score", "session"])),
            score_chart=curves.curves([(by_session, "score"), (self.tables["trials"], "score")], 3.3),
            model_chart=curves.curves([(by_session, name) for name in others], 2.5),
            task_chart=curves.curves([(by_session, name) for name in ("score", *beside)], 2.5),
            stage_chart=curves.before_and_after(people),
        )


def study(
    sheet: Source,
    scorer: Scorer | None = None,
    *,
    ideal: PathLike | Trajectory | None = None,
    sessions: Sequence[str] | None = None,
    reading: ReadOptions | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Study:
    """Scores a sheet's recordings, and analyses them by participant, session and group.

    Args:
        scorer: without one, the study is of classical metrics, and economy of motion is the score.
        ideal: a recording of the ideal path, in the same frame as the others, from which to measure RMSE.
        sessions: the sessions' names in order, where the names do not settle it.
        jobs: how many processes score; one per core by default.
    """
    reading = reading or ReadOptions()
    rows = read_sheet(sheet, rated=False)
    design = arrange(measuring.labels(rows), sessions)
    order = design["session"].cat.categories
    if sessions is None and len(order) > 1 and not all(map(str.isdigit, order)):
        tell(str(place_of(sheet)), [f"the sessions are taken in this order: {', '.join(order)}."])
    if ideal is not None and not isinstance(ideal, Trajectory):
        ideal = read(ideal, reading)
    path = None if ideal is None else IdealPath(ideal)
    if scorer is None:
        recordings = design.join(unmodelled.measure(rows, reading, path, jobs, progress))
    else:
        recordings = design.join(measuring.measure(rows, scorer, reading, path, jobs, progress))
    if recordings.dropna(subset=["score", "session"]).empty:
        first = recordings.dropna(subset="session").iloc[0]
        raise Error(
            f"no recording could be scored. The first is {first.file}: {first.message}", place_of(sheet)
        )
    name = title_of(sheet)
    if scorer is None:
        return Study(name, *analyse(recordings), caveats=[NO_MODEL])
    return Study(name, *analyse(recordings), scorer.model.provenance.description, caveats(scorer.model))
