"""From recordings on disk to the page."""

import re

import numpy as np
import pandas as pd
import pytest
from commands import run
from reports.pages import Page, browser_complaints

from surgsdk import Error, Scorer, Trajectory, metrics
from surgsdk.formats import write_csv
from surgsdk.reports import report, study
from surgsdk.sheets import read_sheet
from surgsdk.simulate import Faults, Style, simulate_cut, simulate_procedures
from surgsdk.training.evaluation import evaluate
from surgsdk.training.examples import load_examples
from surgsdk.training.train import train


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Twelve novices, of whom only the six who are coached improve. Two recordings are spoilt."""
    folder, random, rows = tmp_path_factory.mktemp("course"), np.random.default_rng(0), []
    for person, session, repetition in np.ndindex(12, 3, 2):
        group = ("control", "coached")[person % 2]
        faults = Faults.draw(0.3 + 0.3 * session * (group == "coached"), random)
        name = f"{person}_{session}_{repetition}.csv"
        write_csv(simulate_cut(faults, Style(), seed=len(rows)).trajectory, folder / name)
        rows.append((name, f"P{person}", group, ("pre", "1", "post")[session]))
    (folder / "0_0_0.csv").write_text("time,pos_x\n")
    still = Trajectory(np.arange(99) / 90, np.ones((99, 3)), np.tile([0, 0, 0, 1], (99, 1)), axes="openxr")
    write_csv(still, folder / "1_0_0.csv")
    write_csv(simulate_cut(Faults(), Style(), seed=0).trajectory, folder / "ideal.csv")
    pd.DataFrame(rows[::-1], columns=["file", "participant", "group", "session"]).to_csv(
        folder / "labels.csv", index=False
    )
    return folder


@pytest.mark.slow
def test_the_command_finds_that_the_coached_learn_faster(course, caplog):
    arguments = (
        f"study {course}/labels.csv --model cut -o {course}/study.html --ideal {course}/ideal.csv -j 1"
    )
    result = run(*arguments.split())
    assert "at different rates?\n  Yes. Group “coached” gains" in result.stdout
    assert "in this order: pre, 1, post" in caplog.text + result.stderr

    recordings = pd.read_csv(course / "study_tables" / "recordings.csv", index_col="file")
    assert len(recordings) == 72
    assert recordings.loc[["0_0_0.csv", "1_0_0.csv"], "reason"].tolist() == ["error", "not_moving"]
    alone = Scorer.load("cut").score(course / "5_2_1.csv")
    assert recordings.loc["5_2_1.csv", "score"] == pytest.approx(alone.score)
    correlations = pd.read_csv(course / "study_tables" / "correlations.csv", index_col="measure")
    assert list(correlations.index) == ["time", "translational_rmse", "rotational_rmse"]
    assert (correlations["over_recordings"] < -0.2).all()

    text = Page(course / "study.html").text
    assert "in this order: pre, 1, post" in text
    assert "1_0_0.csv P1" in text
    assert str(course) not in text


def test_a_study_with_no_score_at_all_says_why(course):
    (course / "spoilt.csv").write_text("file,participant\n1_0_0.csv,P1\n")
    with pytest.raises(Error, match=r"no recording could be scored. The first is 1_0_0\.csv"):
        study(course / "spoilt.csv", Scorer.load("cut"))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "scale", "every"), [("tracing", (0, 2), 7), ("soccer", (1, 4), 5)])
def test_pages_of_real_motion_open_without_errors_or_requests(shared, tmp_path, name, scale, every):
    labels = shared / "data" / name / "labels.csv"
    examples = load_examples(read_sheet(labels, scale))[::every]
    scorer = Scorer.load(train(examples).to_bytes())
    pages = [
        report(examples[0].trajectory, scorer),
        study(labels, scorer, jobs=1),
        evaluate(examples, folds=2, jobs=1),
    ]
    for index, page in enumerate(pages):
        page.save(tmp_path / f"{index}.html")
        assert browser_complaints(tmp_path / f"{index}.html") == []


@pytest.mark.slow
def test_with_no_model_economy_and_classical_metrics_show_the_learning(tmp_path):
    rows = []
    for who, _, session, procedure in simulate_procedures(10, 6, 1, seed=0, rings=2):
        write_csv(procedure.trajectory, tmp_path / f"{who}_{session}.csv")
        rows.append((f"{who}_{session}.csv", who, session, procedure.score))
    sheet = pd.DataFrame(rows, columns=["file", "participant", "session", "score"])
    sheet.to_csv(tmp_path / "labels.csv", index=False)
    result = run("study", tmp_path / "labels.csv", "-o", tmp_path / "study.html", "-j", 1)
    assert "with practice?\n  Yes. On average they rise" in result.stdout
    recordings = pd.read_csv(tmp_path / "study_tables" / "recordings.csv")
    assert recordings["score"].corr(sheet["score"], "spearman") > 0.8
    lengths = [tool["path_length"] for tool in metrics(tmp_path / sheet["file"][0]).values()]
    assert recordings["path_length"][0] == pytest.approx(np.mean(lengths))
    text = Page(tmp_path / "study.html").text
    assert "No model was used" in text
    assert "Path length (cm)" in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_study_takes_a_dataframe_and_shows_inline(course):
    frame = pd.DataFrame({"file": [course / "5_2_1.csv"], "participant": ["Ann"]})
    assert "Learning study: DataFrame" in study(frame, jobs=1)._repr_html_()
