import re
from dataclasses import replace

import numpy as np
import pytest
from commands import succeed
from reports.pages import Page, browser_complaints

from surgsdk import Error, Refused, Scorer, Trajectory
from surgsdk.formats import write_csv
from surgsdk.reports import report
from surgsdk.simulate import Faults, Hesitation, Style, simulate_cut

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
