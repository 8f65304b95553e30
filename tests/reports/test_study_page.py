import csv
import re

import numpy as np
import pytest
from reports.made_up import scores, study_of
from reports.pages import Page, browser_complaints

from surgsdk import Error

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]

MARKUP = '<script>alert("x")</script><img src=x> $\\frac$ & 外科'


def page_of(table, folder):
    study_of(table).save(folder / "study.html")
    return Page(folder / "study.html")


def without_a_cell(table):
    return table[(table["group"] != "b") | (table["session"] != "2")]


@pytest.mark.parametrize(
    ("table", "says"),
    [
        (scores({"a": 6}).assign(group=None), "differently? Could not be tested. There is only one group."),
        (
            scores({"a": 4, "b": 4}, 1).assign(session=None),
            "practice? Could not be tested. It needs two or more",
        ),
        (scores({"a": 3, "b": 9, "c": 1}, 2), "Left out for having too few people: 1 group."),
        (without_a_cell(scores({"a": 5, "b": 5}, 2, absent=0.1)), "had no score in at least one session"),
        (scores({"a": 3, "b": 3}, 2).eval("score = score.where(group == 'a')"), "There is only one group."),
        (scores({"a": 1}, 1, 1), "practice? Could not be tested."),
        (scores({"a": 3, "b": 3}, 2).assign(score=10.0), "The figure is the same for everyone."),
    ],
    ids=[
        "one group",
        "one session",
        "unbalanced",
        "missing sessions",
        "a group refused",
        "one recording",
        "equal scores",
    ],
)
def test_a_degenerate_study_says_what_could_not_be_tested(table, says, tmp_path):
    text = page_of(table, tmp_path).text
    assert says in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_the_answers_name_the_group_that_is_ahead():
    findings = study_of(scores({"a": 15, "b": 15}, gains={"b": -1}, leads={"b": 2})).findings
    assert re.match(r"Yes\. Group “b” scores \S+ points higher than “a”", findings["group"].answer)
    assert re.match(r"Yes\. Group “a” gains \S+ points per session more", findings["group x session"].answer)
    assert findings["session"].answer.startswith("Yes. On average they fall by")


def test_names_stay_text_and_recordings_left_out_are_listed(tmp_path):
    table = scores({MARKUP: 3, "=1+1": 3}, 2).replace({"session": {"1": f"1{MARKUP}", "2": f"2{MARKUP}"}})
    table.loc[0, "score"], table.loc[7, "session"] = np.nan, None
    page = page_of(table, tmp_path)
    assert not {"script", "img"} & set(page.tags)
    assert f"0.csv {MARKUP}0 It is too short." in page.text
    assert f"7.csv {MARKUP}1 The sheet gives it no session." in page.text
    assert browser_complaints(tmp_path / "study.html") == []
    with (tmp_path / "study_tables" / "participants.csv").open(encoding="utf-8") as file:
        assert {row["group"] for row in csv.DictReader(file)} == {MARKUP, "'=1+1"}


def test_the_browser_check_notices_a_request(tmp_path):
    path = tmp_path / "study.html"
    study_of(scores({"a": 1}, 1)).save(path)
    path.write_text(path.read_text("utf-8").replace("<main>", '<main><img src="elsewhere.png">'), "utf-8")
    assert "elsewhere.png" in "".join(browser_complaints(path))


def test_a_page_cannot_take_the_place_of_a_sheet(tmp_path):
    (tmp_path / "labels.csv").write_text("kept")
    with pytest.raises(Error, match=r"must end in \.html"):
        study_of(scores({"a": 1}, 1)).save(tmp_path / "labels.csv")
    assert (tmp_path / "labels.csv").read_text() == "kept"


def test_curves_give_each_person_equal_weight():
    table = scores({"a": 2}, 1, 4)[:5].assign(score=[2.0, 2.0, 2.0, 2.0, 8.0])
    point = study_of(table).tables["sessions"].iloc[0]
    # Two people: a standard error of 3, and t(1) = 12.706.
    assert [point.people, point.score, point.score_margin] == pytest.approx([2, 5, 38.119], rel=1e-4)
