"""The items of a rating, from a sheet's columns to their own scores."""

import csv
import io
import json

import numpy as np
import pytest
from commands import run, succeed
from pytest import approx
from samples import cohort

from surgsdk import Scorer
from surgsdk.formats import write_csv
from surgsdk.sheets import read_sheet


def items_in(tmp_path, header, *rows, scale=(2, 10)):
    lines = [f"file,participant,{header}"]
    for name, cells in rows:
        (tmp_path / f"{name}.csv").touch()
        lines.append(f"{name}.csv,{name},{cells}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    return [row.items for row in read_sheet(tmp_path / "labels.csv", scale).rows]


def test_columns_that_add_up_to_the_rating_are_its_items(tmp_path):
    found = items_in(tmp_path, "age,knots,spacing,total,year", ("a", "31,2,3,5,1"), ("b", "45,5,4,9,2"))
    assert found == [{"knots": 2, "spacing": 3}, {"knots": 5, "spacing": 4}]


def test_osats_items_are_known_by_name_and_may_be_blank(tmp_path):
    header = "age,Time and Motion,Overall performance,Total"
    found = items_in(tmp_path, header, ("a", "31,2,,7"), ("b", "45,5,4,8"))
    assert found == [{"Time and Motion": 2}, {"Time and Motion": 5, "Overall performance": 4}]


def test_raters_and_other_numbers_are_not_items(tmp_path):
    assert items_in(tmp_path, "rater_1,rater_2,age,score", ("a", "2,4,31,3"), ("b", "8,9,45,8.5")) == [{}, {}]


def test_several_raters_items_are_averaged(tmp_path):
    assert items_in(tmp_path, "rater,item_1,score", ("a", "X,2,4"), ("a", "Y,5,9")) == [{"item_1": 3.5}]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Trained on a total of one item that motion shows, one that it cannot, and one that never varies."""
    folder, random = tmp_path_factory.mktemp("lab"), np.random.default_rng(0)
    lines = ["file,participant,economy,<b>knowledge,safety,total"]
    for index, example in enumerate(cohort(8, 6)):
        write_csv(example.trajectory, folder / f"{index}.csv")
        economy, knowledge = round(1 + 4 * example.rating), random.integers(1, 6)
        lines.append(f"{index}.csv,{example.participant},{economy},{knowledge},3,{economy + knowledge + 3}")
    (folder / "labels.csv").write_text("\n".join(lines))
    said = run("train", folder / "labels.csv", "--scale", 3, 15, "-o", folder / "lab.surgmodel").stderr
    return folder, said


@pytest.mark.slow
def test_training_keeps_the_items_that_can_be_predicted_and_names_the_others(lab):
    folder, said = lab
    assert "economy can be predicted" in said
    assert "knowledge cannot be predicted" in said
    assert "safety cannot be predicted" in said
    scorer = Scorer.load(folder / "lab.surgmodel")
    assert (scorer.scale, list(scorer.items), scorer.items["economy"].scale) == ((3, 15), ["economy"], (1, 5))
    unseen = cohort(6, 4, seed=3)
    results = scorer.items["economy"].score_many(example.trajectory for example in unseen)
    pairs = [
        (r.rating, 1 + 4 * e.rating) for r, e in zip(results, unseen, strict=True) if hasattr(r, "rating")
    ]
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.6


@pytest.mark.slow
def test_commands_report_the_rating_and_its_items(lab):
    folder, model = lab[0], ("--model", lab[0] / "lab.surgmodel", "-j", 1)
    expected = Scorer.load(model[1]).items["economy"].score(folder / "0.csv").rating
    [row] = csv.DictReader(io.StringIO(succeed("score", folder / "0.csv", *model, "--format", "csv")))
    assert [float(row["rating"]), float(row["item: economy"])] == approx(
        [3 + 1.2 * float(row["score"]), expected]
    )
    for name in "scores.csv", "scores.csv", "scores.txt", "scores.txt":
        succeed("score", folder / "0.csv", *model, "-o", folder / name)
    call = "proficiency", folder / "labels.csv", *model, "--pass-mark", 5, "-o", folder / "class.html"
    assert all(1 <= each["item: economy"] <= 5 for each in json.loads(succeed(*call, "--format", "json")))
    for page in folder / "class.html", next((folder / "class_trainees").iterdir()):
        assert "economy" in page.read_text()
        assert "&lt;b&gt;knowledge cannot be predicted" in page.read_text()
