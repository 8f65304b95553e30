"""The page that surgsdk-try serves, in Chromium. One visit makes all the attempts."""

import json
import re
import shutil

import numpy as np
import pytest
from pytest import approx

import surgsdk
from platforms import motions
from platforms.tools import INCISION, MODEL, need, run, train
from surgsdk.formats import write_csv
from surgsdk.simulate import Faults, Hesitation, Style, simulate_cohort, simulate_cut

ON_THE_LINE = Style(start=(-0.05, 0, 0))
CUT = simulate_cut(Faults(tremor=0.0003, drift=0.002, hesitations=(Hesitation(0.4, 0.6),)), ON_THE_LINE, 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("page")


@pytest.fixture(scope="module")
def pointer_model(folder):
    rows = []
    for index, (participant, cut) in enumerate(simulate_cohort(participants=5, cuts_each=4, seed=2)):
        flat = cut.trajectory.position * [1, 0, 1]
        write_csv(surgsdk.Trajectory(cut.trajectory.time, flat, axes="openxr"), folder / f"{index}.csv")
        rows.append((f"{index}.csv", participant, cut.score))
    return train(rows, folder)


@pytest.fixture(scope="module")
def visit(web_project, folder, pointer_model):
    need("chromium")
    time, position = CUT.trajectory.time, CUT.trajectory.position[:, 0]
    ((paused, resumed),) = CUT.hesitations
    moves = (time < paused + 0.15) | (time > resumed)  # a mouse at rest sends nothing
    plan = {
        "folder": str(folder),
        "cuts": [motions.as_arguments(cut) for cut in motions.hundred()],
        "cut": motions.as_arguments(CUT.trajectory),
        "stroke": np.column_stack([time, position[:, ::2]])[moves].tolist(),
        "scalpelModel": str(MODEL),
        "pointerModel": str(pointer_model),
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    return json.loads(
        run("node", "browser.js", shutil.which("chromium"), folder / "plan.json", cwd=web_project)
    )


def assert_shows_the_score_of_its_file(attempt, folder, model):
    result = surgsdk.Scorer.load(model).score(folder / attempt["file"])
    assert attempt["headline"] == f"{result.score:.1f} out of 10"
    assert "{:.1f} to {:.1f}".format(*result.interval) in attempt["shown"]
    assert re.search(r"Lost \d\.\d from", attempt["shown"])


def test_chromium_gives_the_native_scores_on_100_cuts(visit):
    motions.assert_native_scores(visit["scores"])


def test_a_quests_cut_is_scored_and_saved(visit, folder):
    assert_shows_the_score_of_its_file(visit["controller"], folder, INCISION)
    saved = surgsdk.read(folder / visit["controller"]["file"])
    assert (saved.axes, saved.notes) == ("openxr", ())
    assert saved.target.path.tolist() == [[-0.05, 0, 0], [0.05, 0, 0]]
    assert f"{100 * surgsdk.metrics(saved)['tool']['coverage']:.1f}%" in visit["controller"]["shown"]
    assert saved.time == approx(CUT.trajectory.time, abs=1e-6)
    assert saved.position == approx(CUT.trajectory.position, abs=1e-5)


def test_a_mouse_is_measured_and_never_graded_as_a_scalpel(visit, folder):
    assert visit["mouse"]["headline"] == "Measures only"
    measured = surgsdk.metrics(folder / visit["mouse"]["file"])["tool"]
    assert measured["path_length"] == approx(0.1, rel=0.1)
    assert measured["time"] == approx(CUT.trajectory.duration, abs=0.01)
    assert f"{100 * measured['path_length']:.1f} cm" in visit["mouse"]["shown"]
    assert "needs a tool's rotation" in visit["scalpelModel"]


def test_a_pen_is_scored_by_a_model_of_its_own(visit, folder, pointer_model):
    assert_shows_the_score_of_its_file(visit["pen"], folder, pointer_model)


def test_a_participants_code_stays_a_plain_file_name(visit):
    assert visit["mouse"]["file"].startswith("_b_Zoë_1_mouse_")


def test_nothing_leaves_the_device(visit):
    assert visit["errors"] == []
    assert len(visit["requests"]) > 5
    assert [
        url for url in visit["requests"] if not url.startswith((visit["address"], "data:", "blob:"))
    ] == []
