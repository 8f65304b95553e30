import re
from dataclasses import replace

import numpy as np
import pytest
from commands import succeed
from reports.pages import Page, browser_complaints

from surgsdk import Error, Refused, Scorer, Trajectory
from surgsdk.formats import write_csv
from surgsdk.model.inputs import MEASURES, Inputs, Tool
from surgsdk.model.traits import Role, traits_of
from surgsdk.reports import report
from surgsdk.reports.recording.drawings import path_chart
from surgsdk.reports.recording.motion import Motion
from surgsdk.reports.recording.wording import WORDS
from surgsdk.scoring.moments import Moment
from surgsdk.simulate import Faults, Hesitation, Line, Misses, Style, simulate_cut, simulate_incision

CUT = simulate_cut(Faults(hesitations=(Hesitation(0.5, 1.0),)), Style(), seed=0)


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load("cut")


def test_the_first_advice_points_at_a_planted_hesitation(scorer):
    first = report(CUT.trajectory, scorer).advice[0]
    assert first.title == "Avoid the hesitation at A"
    start, end = map(float, re.match(r"From (\S+) to (\S+) s", first.evidence).groups())
    assert start < CUT.hesitations[0][1] and end > CUT.hesitations[0][0]


def test_the_clock_the_tools_name_and_unused_tools_change_nothing(scorer):
    cut = CUT.trajectory
    later = Trajectory(cut.time + 1.7e9, cut.position, cut.rotation, tools=["scalpel"])
    assert report(later, scorer).advice[0] == report(cut, scorer).advice[0]
    position, rotation = np.hstack([0 * cut.position, cut.position]), cut.rotation.repeat(2, axis=1)
    with_head = Trajectory(cut.time, position, rotation, tools=["head", *scorer.tools])
    assert report(with_head, scorer).standings == report(cut, scorer).standings


@pytest.mark.parametrize(
    ("mark", "outcome"), [(0, "pass"), (5, "pass"), (5.1, "undecided"), (7, "undecided"), (7.1, "fail")]
)
def test_a_pass_mark_inside_the_interval_is_undecided(scorer, mark, outcome):
    found = report(CUT.trajectory, scorer, pass_mark=mark)
    assert replace(found, result=replace(found.result, interval=(5, 7))).outcome == outcome


@pytest.mark.parametrize("mark", [-1, 60, float("nan")])
def test_a_pass_mark_off_the_scale_is_an_error(scorer, mark):
    with pytest.raises(Error, match="from 0 to 10"):
        report(CUT.trajectory, scorer, pass_mark=mark)


def test_a_recording_that_scoring_refuses_gets_no_report(scorer):
    cut = CUT.trajectory
    with pytest.raises(Refused):
        report(Trajectory(cut.time, 0 * cut.position, cut.rotation[:1].repeat(len(cut), 0)), scorer)


def test_the_command_writes_a_page_with_the_score_and_its_limits(scorer, tmp_path):
    recording, page = tmp_path / "a&amp;b.csv", tmp_path / "report.html"
    write_csv(CUT.trajectory, recording)
    arguments = ["report", str(recording), "--model", "cut", "--output", str(page), "--pass-mark", "0"]
    succeed(*arguments)
    text = Page(page).text
    score = f"{scorer.score(recording).score:.1f} / 10"
    for words in ("a&amp;b.csv", score, "Pass The whole", "Idle time", "simulated", "tissue damage"):
        assert words in text
    assert browser_complaints(page) == []


@pytest.mark.parametrize(
    ("faults", "misses", "title", "size"),
    [
        (Faults(), Misses(offset=0.005), "Stay on the planned line", 5),
        (Faults(overshoot=0.3), Misses(), "Stay between the ends of the line", 30),
        (Faults(), Misses(backwards=True), "Cut forwards, in one pass", 100),
    ],
)
def test_a_miss_of_a_curved_line_is_named_and_the_curve_is_no_fault(faults, misses, title, size):
    incision = simulate_incision(Line(bend=1.0), faults, misses, Style(), seed=1).trajectory
    found = report(incision.aimed_at(None), Scorer.load("incision"), target=incision.target)
    (advice,) = found.advice
    assert advice.title == title
    assert float(re.search(r": ([\d.]+)", advice.evidence)[1]) == pytest.approx(size, rel=0.05)
    assert "straightness" not in {standing.name for standing in found.standings}


def test_every_measure_that_can_cost_points_has_words():
    inputs = Inputs((Tool("a", True, 1), Tool("b", True, 0)), ("grip",), view=MEASURES, steps=1)
    inputs = replace(inputs, resting=np.float32([0.003, 1]), needs_target=True)
    assert {each.name for each in traits_of(inputs) if each.role is not Role.CONTEXT} == set(WORDS)


def test_start_and_end_do_not_overprint_on_a_closed_path():
    time = np.linspace(0, 4, 200)
    circle = 0.05 * np.column_stack([np.cos(time * np.pi / 2), np.sin(time * np.pi / 2), 0 * time])
    chart = path_chart(Motion(("tool",), time, circle[:, None], [Moment(0, 4, 0)]), [])
    start, end = (
        re.search(rf'x="(\S+)" y="(\S+)"[^>]*>{word}<', chart).groups() for word in ("Start", "End")
    )
    assert (abs(np.float64(start) - np.float64(end)) >= (26, 12)).any()


def test_a_report_shows_inline(scorer):
    assert "Avoid the hesitation at A" in report(CUT.trajectory, scorer)._repr_html_()
