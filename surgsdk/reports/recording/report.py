"""One recording's score, explanation and advice, and its page."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from surgsdk.errors import Error
from surgsdk.model.inputs import Inputs
from surgsdk.motion.metrics import by_name
from surgsdk.output.replacing import PathLike
from surgsdk.reports.page import write_page
from surgsdk.reports.recording.advice import Advice, advise
from surgsdk.reports.recording.against_target import AgainstTarget
from surgsdk.reports.recording.drawings import path_chart, time_chart
from surgsdk.reports.recording.motion import Motion
from surgsdk.reports.recording.standings import Standing, standings
from surgsdk.scoring.moments import Moment
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer, as_trajectory
from surgsdk.trajectory import Trajectory


@dataclass(frozen=True)
class Report:
    """The result of `report`. `description` says what the model was trained on."""

    name: str
    result: Result
    motion: Motion
    standings: list[Standing]
    pass_mark: float | None = None
    description: str = ""
    notes: tuple[str, ...] = ()
    against_target: AgainstTarget | None = None

    @property
    def outcome(self) -> Literal["pass", "fail", "undecided"] | None:
        """None without a pass mark, and "undecided" where the interval spans it."""
        if self.pass_mark is None:
            return None
        low, high = self.result.interval
        return "pass" if low >= self.pass_mark else "fail" if high < self.pass_mark else "undecided"

    @property
    def advice(self) -> list[Advice]:
        """At most three things, the most important first."""
        return advise(self.motion, self.motion.costly_stretches(), self.standings)

    def save(self, path: PathLike) -> None:
        """Writes the page: one HTML file."""
        costly = self.motion.costly_stretches()
        write_page(
            "report.html",
            path,
            report=self,
            description=self.description,
            tools={tool: [s for s in self.standings if s.tool == tool] for tool in self.motion.tools},
            path_chart=path_chart(self.motion, costly),
            time_chart=time_chart(self.motion, costly),
        )


def report(recording: PathLike | Trajectory, scorer: Scorer, *, pass_mark: float | None = None) -> Report:
    """Scores and explains one recording. Raises Refused where it cannot fairly be scored."""
    if pass_mark is not None and not 0 <= pass_mark <= 10:
        raise Error(f"The pass mark is a score from 0 to 10, not {pass_mark}.")
    trajectory = as_trajectory(recording)
    result = scorer.score(trajectory)
    # The tools that the model scored, under its names, and with any waiting that it left out.
    inputs = scorer.model.inputs
    seen = Inputs(inputs.tools).motion(trajectory)
    start, end, poses = seen.smoothed()
    time, position = np.linspace(0, end - start, len(poses)), poses[..., :3].astype(np.float64)
    measured, expert = by_name(inputs.tools, seen.metrics()), scorer.expert_range
    moments = [Moment(m.start - start, m.end - start, m.contribution) for m in scorer.explain(trajectory)]
    return Report(
        name=Path(trajectory.source).name or "Recording",
        result=result,
        motion=Motion(tuple(measured), time, position, moments),
        standings=[s for tool in measured for s in standings(tool, measured[tool], expert[tool])],
        pass_mark=pass_mark,
        description=scorer.model.provenance.description,
        notes=trajectory.notes,
        against_target=AgainstTarget.of(trajectory),
    )
