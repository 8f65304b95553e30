"""Every page says what is doubtful about its model, and promises only the coverage that was measured."""

from dataclasses import replace

import pytest
from reports.pages import Page
from samples import cohort, cut, scorer_with

from surgsdk import Scorer
from surgsdk.formats import write_csv
from surgsdk.model.file import Pooling
from surgsdk.reports import proficiency, report, report_many, study
from surgsdk.reports.evaluation_page import write_evaluation
from surgsdk.training.evaluation import evaluate

pytestmark = pytest.mark.slow

WARNINGS = "was adapted", "no better than guessing the mean", "intervals are uncalibrated"


def pages(scorer, folder):
    for seed in range(2):
        write_csv(cut(seed), folder / f"{seed}.csv")
    (sheet := folder / "sheet.csv").write_text("file,participant\n0.csv,Ann\n1.csv,Ann\n")
    report(cut(), scorer).save(folder / "report.html")
    report_many(sheet, scorer, folder / "many.html", jobs=1)
    study(sheet, scorer, jobs=1).save(folder / "study.html")
    proficiency(sheet, scorer, pass_mark=5, jobs=1).save(folder / "class.html")
    found = {page.name: Page(page).text for page in folder.rglob("*.html")}
    assert len(found) == 7
    return found


def test_every_page_warns_of_a_doubtful_model(tmp_path):
    model = Scorer.load("cut").model
    facts = {"adapted": {"recordings": 9}, "unseen_error": 2.0, "guessing_error": 2.0}
    scoring, provenance = replace(model.scoring, calibrated=False), replace(model.provenance, facts=facts)
    for name, text in pages(
        Scorer.load(replace(model, scoring=scoring, provenance=provenance)), tmp_path
    ).items():
        assert all(warning in text for warning in WARNINGS), name
        assert "90%" not in text, name


def test_no_page_warns_of_a_sound_one(tmp_path):
    for name, text in pages(scorer_with(Pooling(0.5, 0.8)), tmp_path).items():
        assert not any(warning in text for warning in WARNINGS), name
        assert ("90% interval" in text) == (name != "study.html"), name


def test_an_evaluation_warns_where_it_finds_the_same(tmp_path):
    examples = cohort(6, 4)
    sound = evaluate(examples, folds=2, jobs=1)
    assert "no better than guessing" not in sound._repr_html_()
    guesses = tuple(replace(each, score=each.baselines["mean"]) for each in sound.predictions)
    figures = replace(sound, predictions=guesses).to_dict()
    figures["predictions"] = [each | {"calibrated": False} for each in figures["predictions"]]
    write_evaluation(figures, tmp_path / "page.html")
    text = Page(tmp_path / "page.html").text
    assert "no better than guessing the mean" in text
    assert "uncalibrated for 24 recordings" in text
