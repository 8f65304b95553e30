"""One recording's score, explanation and advice, and its page."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from surgsdk import _runtime
from surgsdk.errors import Error
from surgsdk.model.caveats import caveats
from surgsdk.model.economy import is_procedure
from surgsdk.model.file import Model
from surgsdk.model.inputs import MEASURES, Inputs
from surgsdk.model.traits import traits_of
from surgsdk.motion.episodes import find_episodes
from surgsdk.motion.measured import measuring_inputs
from surgsdk.motion.metrics import by_name
from surgsdk.motion.runs import gaps
from surgsdk.output.inline import inline
from surgsdk.output.replacing import PathLike
from surgsdk.reports.page import write_page
from surgsdk.reports.recording.advice import Advice, advise, advise_by_cost, points
from surgsdk.reports.recording.against_target import AgainstTarget
from surgsdk.reports.recording.drawings import path_chart, time_chart
from surgsdk.reports.recording.drivers import Driver, drivers
from surgsdk.reports.recording.highlights import Highlight, highlights
from surgsdk.reports.recording.motion import Motion, Stretch
from surgsdk.reports.recording.names import readable_names
from surgsdk.reports.recording.standings import Standing, follows_a_line, standings
from surgsdk.reports.recording.timeline import timeline
from surgsdk.scoring.level import check_pass_mark
from surgsdk.scoring.moments import Moment
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer, as_trajectory
from surgsdk.target import Target
from surgsdk.trajectory import Trajectory

# Beyond this many seconds the paths of several tools are a tangle, however little they turn.
_LONGEST_STROKE = 20


@dataclass(frozen=True)
class Report:
    """The result of `report`.

    Attributes:
        standings: the classical metrics.
        drivers: the measures that the score rests on, with their costs. A network has none.
        episodes: what stood out in a procedure. It is None for a stroke.
    """

    name: str
    model: Model = field(repr=False, compare=False)
    result: Result
    motion: Motion
    standings: list[Standing]
    drivers: Sequence[Driver] = ()
    episodes: Sequence[Highlight] | None = None
    pass_mark: float | None = None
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
        if self.drivers:
            return advise_by_cost(self.motion, self._costly, self.drivers, self.episodes or ())
        return advise(self.motion, self._costly, self.standings)

    @property
    def _costly(self) -> list[Stretch]:
        return self.motion.costly_stretches() if self.episodes is None else []

    def save(self, path: PathLike) -> None:
        """Writes the page: one HTML file."""
        if self.episodes is None:
            charts = [path_chart(self.motion, self._costly), time_chart(self.motion, self._costly)]
        else:
            charts = [timeline(self.motion, self.episodes)]
        write_page(
            "report.html",
            path,
            report=self,
            description=self.model.provenance.description,
            caveats=caveats(self.model),
            charts=charts,
            points=points,
        )

    def _repr_html_(self) -> str:
        return inline(self.save)


def report(
    recording: PathLike | Trajectory,
    scorer: Scorer,
    *,
    pass_mark: float | None = None,
    names: Mapping[str, str] | None = None,
    target: Target | None = None,
) -> Report:
    """Scores and explains one recording. Raises Refused where it cannot fairly be scored.

    `names` are what the page calls the model's tools and extra channels, such as {"psm1": "Needle driver"}.
    """
    if pass_mark is not None:
        check_pass_mark(pass_mark)
    inputs = scorer.model.inputs
    names = readable_names(inputs, names or {})
    trajectory = as_trajectory(recording, target)
    result = scorer.score(trajectory)
    # The tools that the model scored, under its names, and with any waiting that it left out.
    whole = Inputs(inputs.tools).motion(trajectory)
    zero, (start, end, poses) = trajectory.time[0], whole.smoothed()
    time, position = np.linspace(start - zero, end - zero, len(poses)), poses[..., :3].astype(np.float64)
    measured, expert = by_name(inputs.tools, whole.metrics()), scorer.expert_range
    moments = [Moment(m.start - zero, m.end - zero, m.contribution) for m in scorer.explain(trajectory)]
    is_line = {tool: trajectory.target is None and follows_a_line(expert[tool]) for tool in measured}
    unseen = {
        tool: gaps(trajectory.time, seen) for tool, seen in zip(measured, whole.tracked().T, strict=True)
    }
    found_drivers, found_episodes = [], None
    if inputs.view == MEASURES:
        motion = inputs.motion(trajectory)
        found_drivers = drivers(scorer, motion, result.score, names)
        found_episodes = _episodes(inputs, motion, trajectory, names)
    else:
        with suppress(Error):  # a network may score what cannot be measured
            own = measuring_inputs(inputs.tools, inputs.extras, trajectory)
            found_episodes = _episodes(own, own.motion(trajectory), trajectory, names)
    return Report(
        name=Path(trajectory.source).name or "Recording",
        model=scorer.model,
        result=result,
        motion=Motion(tuple(measured), time, position, moments, names, all(is_line.values()), unseen),
        standings=[
            s for tool in measured for s in standings(tool, measured[tool], expert[tool], is_line[tool])
        ],
        drivers=found_drivers,
        episodes=found_episodes,
        pass_mark=pass_mark,
        notes=trajectory.notes,
        against_target=AgainstTarget.of(trajectory),
    )


def _episodes(
    inputs: Inputs, motion: _runtime.Motion, trajectory: Trajectory, names: Mapping[str, str]
) -> list[Highlight] | None:
    """The training recordings say what kind the task is, where they can, so that a class's pages are alike."""
    typical = inputs.mean if inputs.mean.size else motion.measures_by_hand()[None]
    is_tangled = len(inputs.tools) > 1 and trajectory.duration > _LONGEST_STROKE
    if is_tangled or is_procedure(traits_of(inputs), typical.astype(np.float64)):
        return highlights(find_episodes(inputs, motion, trajectory), names)
    return None
