"""Feedback on simulated procedures, whose faults are known."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest
from commands import run, succeed
from reports.pages import Page, browser_complaints
from samples import ROOT, changed, rows

from surgsdk import Error
from surgsdk.formats import write_csv
from surgsdk.reports import report
from surgsdk.simulate import Mishap, ProcedureFaults, ProcedureStyle, simulate_procedure
from surgsdk.simulate.procedure import MISHAP_KINDS

sys.path.append(str(ROOT))

from benchmarks import feedback

pytestmark = pytest.mark.slow

MARKUP = '<script>alert("x")</script> $\\frac$ 外科'


@pytest.fixture(scope="module")
def scorer():
    return feedback.trained()


def attempt(*mishaps, console=False, **faults):
    return simulate_procedure(
        ProcedureFaults(**faults, mishaps=mishaps), ProcedureStyle(), 0, console=console
    )


@pytest.mark.parametrize("kind", MISHAP_KINDS)
def test_planted_faults_are_found_on_the_right_hand(scorer, kind):
    rng = np.random.default_rng(1)
    assert sum(feedback.is_found(feedback.attempt(kind, rng), scorer) for _ in range(15)) >= 12


def test_a_fault_is_not_found_on_the_other_hand(scorer):
    procedure = attempt(Mishap("shake", "left", 4))
    assert feedback.is_found(procedure, scorer)
    assert not feedback.is_found(
        replace(procedure, mishaps=(procedure.mishaps[0]._replace(hand="right"),)), scorer
    )


def test_a_flawless_attempt_gets_no_advice(scorer):
    found = report(attempt().trajectory, scorer)
    assert found.advice == []
    assert found.episodes == []


@pytest.mark.parametrize(
    ("faults", "title"),
    [
        ({"twisting": 0.25}, "Turn the wrist only as far as needed"),
        ({"regrasps": 2}, "Grasp once, and keep hold"),
        ({"lag": 0.8}, "Use both hands together"),
        ({"tremor": 0.0015}, "Steady your hand"),
    ],
)
def test_a_habit_gets_its_own_advice(scorer, faults, title):
    assert title in [advice.title for advice in report(attempt(**faults).trajectory, scorer).advice]


def test_a_gap_in_the_log_is_no_pause(scorer):
    procedure = attempt(Mishap("pause", "left", 4, 6))
    trajectory, (pause,) = procedure.trajectory, procedure.mishaps
    assert [each.title for each in report(trajectory, scorer).episodes] == ["A pause"]
    unseen = rows(trajectory, (trajectory.time < pause.start + 1) | (trajectory.time > pause.end - 1))
    assert "A pause" not in [each.title for each in report(unseen, scorer).episodes]


def test_times_count_from_the_start_whatever_the_clock(scorer):
    trajectory = attempt(Mishap("twist", "right", 4)).trajectory
    early, late = (report(changed(trajectory, time=trajectory.time + zero), scorer) for zero in (0, 1.7e9))
    assert (
        [(each.start, each.end) for each in late.episodes]
        == [(each.start, each.end) for each in early.episodes]
        != []
    )


def test_a_name_for_no_tool_is_an_error_that_lists_the_tools(scorer):
    with pytest.raises(Error, match=r"no 'psm1' to name\. The model has 'left', 'right'"):
        report(attempt().trajectory, scorer, names={"psm1": "Needle driver"})


def test_four_tools_get_a_timeline_each_and_their_names_stay_text(tmp_path):
    mishaps = Mishap("regrasp", "left", 2), Mishap("twist", "right", 7)
    write_csv(attempt(*mishaps, console=True, corrections=4, lag=0.5).trajectory, tmp_path / "trial.csv")
    feedback.trained(console=True).model.save(tmp_path / "rings.surgmodel")
    arguments = [
        "report",
        tmp_path / "trial.csv",
        "--model",
        tmp_path / "rings.surgmodel",
        "-o",
        tmp_path / "a.html",
    ]
    printed = succeed(*arguments, "--name", f"left={MARKUP}", "--name", "right=Needle driver")
    page = Page(tmp_path / "a.html")
    assert "script" not in page.tags
    assert f"Repeated grasping. {MARKUP}, gripper: from" in printed
    assert f"Repeated grasping. {MARKUP}, gripper: from" in page.text
    chart = re.search("Each tool over time(.*)Worth watching again", page.text)[1]
    assert all(name in chart for name in (MARKUP, "Needle driver", "Left console", "Right console"))
    assert "Straightness" not in page.text
    assert browser_complaints(tmp_path / "a.html") == []
    assert run(*arguments, "--name", "left").exit_code == 2


def test_the_demo_finds_what_it_plants():
    found = re.findall(
        r"^(left|right): a \w+, (\d+) to \d+ s +(left|right)\w*: \w+, (\d+) to", succeed("demo"), re.M
    )
    assert len(found) == 3
    assert all(hand == own and abs(int(start) - int(seen)) <= 1 for hand, start, own, seen in found)
