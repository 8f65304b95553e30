"""surgsdk proficiency, and its pages."""

import csv
import html
import io
import json
import re
from dataclasses import replace

import pytest
from commands import run, succeed
from pytest import approx

from surgsdk import Scorer
from surgsdk.formats import write_csv
from surgsdk.reports import proficiency
from surgsdk.simulate import Faults, Line, Misses, Style, simulate_incision

HOSTILE = '=1+1<script>alert("x")</script>/../CON'
TWO = [*((f"good{i}", "Ann") for i in range(4)), *((f"poor{i}", "Bob") for i in range(3))]


@pytest.fixture
def call(course, sheet):
    return lambda rows, *options: (
        "proficiency",
        sheet(*rows),
        "--model",
        course / "lab.surgmodel",
        "-j",
        1,
        *options,
    )


@pytest.fixture
def people(call):
    def find(rows, *options):
        return {
            each["participant"]: each
            for each in json.loads(succeed(*call(rows, *options, "--format", "json")))
        }

    return find


def test_each_person_gets_the_level_that_the_scorer_pools(course, people):
    scorer = Scorer.load(course / "lab.surgmodel")
    ann, bob = (
        scorer.pool(scorer.score_many(course / f"{n}.csv" for n, who in TWO if who == name))
        for name in ("Ann", "Bob")
    )
    found = people(TWO, "--pass-mark", (ann.interval[0] + bob.interval[1]) / 2)
    assert [(each["attempts"], each["outcome"]) for each in found.values()] == [(4, "pass"), (3, "fail")]
    assert [found["Ann"][name] for name in ("score", "low", "high", "rating")] == approx(
        [ann.score, *ann.interval, 6 + 2.4 * ann.score]
    )
    close = people(TWO, "--pass-mark", bob.score)["Bob"]
    assert (close["outcome"], close["more_attempts"]) == ("undecided", None)


def test_someone_who_improved_is_judged_on_their_latest_sessions(people):
    rows = [(f"{'good' if day > 5 else 'poor'}{day % 5}", "Ann", f"day {day}") for day in range(10, 0, -1)]
    recent = people(rows[:5], "--pass-mark", 5)["Ann"]
    found = people(rows, "--pass-mark", 5)["Ann"]
    assert (found["trend"], found["attempts"], found["earlier_attempts"]) == ("rising", 5, 5)
    assert found["score"] == approx(recent["score"])
    assert people(rows, "--pass-mark", 5, "--last", 100)["Ann"]["attempts"] == 10
    backwards = ",".join(session for _, _, session in rows)
    assert people(rows, "--pass-mark", 5, "--sessions", backwards)["Ann"]["trend"] == "falling"


def test_more_attempts_are_promised_only_where_they_would_count(people):
    rows = TWO[:2]
    mark = people(rows, "--pass-mark", 5)["Ann"]["low"] + 0.1
    assert people(rows, "--pass-mark", mark)["Ann"]["more_attempts"] >= 1
    assert people(rows, "--pass-mark", mark, "--last", 2)["Ann"]["more_attempts"] is None


def test_refused_attempts_count_for_nothing_and_are_named(call, people):
    rows = [*TWO, ("short", "Cy")]
    found = people(rows, "--pass-mark", 5)["Cy"]
    assert [found[name] for name in ("attempts", "score", "outcome", "unscored_attempts")] == [
        0,
        None,
        "undecided",
        1,
    ]
    assert "Left out Cy's short.csv" in run(*call(rows, "--pass-mark", 5)).stderr


@pytest.mark.parametrize(("botched", "outcome"), [(0, "pass"), (1, "pass"), (8, "undecided")])
def test_nobody_passes_because_their_worst_attempts_were_refused(tmp_path, botched, outcome):
    for index, misses in enumerate([Misses(upside_down=True)] * botched + [Misses()] * 5):
        write_csv(
            simulate_incision(Line(), Faults(), misses, Style(), index).trajectory, tmp_path / f"{index}.csv"
        )
    rows = "".join(f"{index}.csv,Ann\n" for index in range(botched + 5))
    (tmp_path / "class.csv").write_text(f"file,participant\n{rows}")
    found = proficiency(tmp_path / "class.csv", Scorer.load("incision"), pass_mark=5, jobs=1)
    assert [found.records()[0][name] for name in ("attempts", "outcome")] == [5, outcome]
    page = found.trainee("Ann")._repr_html_()
    assert ("could overturn a pass" in page, "spans the pass mark" in page) == (outcome != "pass", False)


def test_contrasting_groups_set_a_mark_between_them(call, people):
    rows = [
        (f"{kind}{i}", f"{kind} {i // 2}", 1, group)
        for kind, group in (("poor", "Novice"), ("good", "Expert"))
        for i in range(8)
    ]
    found = people(rows, "--contrast", "novice", "expert")
    assert found["poor 3"]["score"] < found["poor 3"]["pass_mark"] < found["good 3"]["score"]
    assert "False passes: " in succeed(*call(rows, "--contrast", "novice", "expert"))
    assert "Name the novices first" in run(*call(rows, "--contrast", "expert", "novice")).stderr
    assert "Its groups are Novice, Expert" in run(*call(rows, "--contrast", "novice", "master")).stderr


@pytest.mark.parametrize(
    "options", [(), ("--pass-mark", 18), ("--pass-mark", "nan"), ("--pass-mark", 5, "--contrast", "a", "b")]
)
def test_a_wrong_call_exits_with_2(call, options):
    assert run(*call(TWO, *options)).exit_code == 2


def test_users_text_stays_text_and_a_trainees_page_names_nobody_else(call, tmp_path):
    rows = [("good0", HOSTILE, "<u>1", "<i>"), ("short", HOSTILE, "<u>1", ""), ("poor0", "Bob", "<u>1", "")]
    table = succeed(*call(rows, "--pass-mark", 5, "--format", "csv", "-o", tmp_path / "a #1.html"))
    assert next(csv.DictReader(io.StringIO(table)))["participant"] == f"'{HOSTILE}"
    page = (tmp_path / "a #1.html").read_text()
    links = re.findall(r'href="\./a%20%231_trainees/([a-z0-9-]+\.html)"', page)
    own, _ = ((tmp_path / "a #1_trainees" / link).read_text() for link in links)
    for text in page, own:
        assert HOSTILE in html.unescape(text)
        assert not re.search("<script|<i>|<u>1", text)
    assert "Bob" not in own


def test_a_file_that_is_not_a_page_is_not_replaced(call, tmp_path):
    arguments = call(TWO, "--pass-mark", 5, "-o", tmp_path / "class.html")
    succeed(*arguments)
    succeed(*arguments)
    page = next((tmp_path / "class_trainees").iterdir())
    page.write_text("My notes")
    assert run(*arguments).exit_code == 1
    assert page.read_text() == "My notes"


def test_pages_give_the_models_caveats_and_show_inline(course, sheet):
    model = Scorer.load(course / "lab.surgmodel").model
    facts = {"adapted": {"recordings": 9}, "unseen_error": 2.0, "guessing_error": 2.0}
    model = replace(model, pooling=None, provenance=replace(model.provenance, facts=facts))
    found = proficiency(sheet(*TWO), Scorer.load(model), pass_mark=5, jobs=1)
    for page in found, found.trainee("Ann"):
        text = page._repr_html_()
        assert text.startswith("<iframe sandbox ")
        assert [text.count(words) for words in ("was adapted", "no better than", "has not measured")] == [
            1
        ] * 3
