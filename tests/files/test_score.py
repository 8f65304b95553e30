"""surgsdk score"""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import run
from files.motion import NATIVE, in_axes, table
from scipy.spatial.transform import Rotation

import surgsdk
from surgsdk.output.rows import write_csv as write_rows
from surgsdk.training.examples import Example
from surgsdk.training.train import train

SCORE = [sys.executable, "-m", "surgsdk", "score", "--model", "cut"]


@pytest.fixture
def score():
    def score(*arguments):
        result = run("score", "--model", "cut", "--format", "json", "--jobs", 1, *arguments)
        return result.exit_code, json.loads(result.stdout)

    return score


def test_a_folder_is_scored_in_order_on_every_core_as_python_scores_it(archive, cuts):
    records = json.loads(subprocess.check_output([*SCORE, archive, "--format", "json", "--jobs", "2"]))
    assert [record["file"] for record in records] == [str(archive / f"T{i}.csv") for i in range(1, 13)]
    results = surgsdk.Scorer.load("cut").score_many(cuts)
    assert [(r["score"], r["low"], r["high"]) for r in records] == [(r.score, *r.interval) for r in results]


def test_one_bad_file_does_not_stop_the_rest(score, archive, save):
    short = save("".join((archive / "T1.csv").read_text().splitlines(True)[:4]), "short.csv")
    status, records = score(save("nonsense"), archive / "T1.csv", short, archive / "absent.csv")
    assert (status, [record["status"] for record in records]) == (1, ["error", "ok", "refused", "error"])
    assert [record["code"] for record in records] == [None, None, "too_short", None]
    assert "No such file" in records[3]["reason"] and records[3]["score"] is None


def test_globs_and_sheets_name_recordings(score, archive):
    (archive / "labels.csv").write_text("file,participant\nT2,P1\nt10.csv,P1\n")
    assert len(score(archive)[1]) == len(score(*archive.iterdir())[1]) == 12
    assert [Path(r["file"]).name for r in score(archive / "T1?.csv")[1]] == [
        "T10.csv",
        "T11.csv",
        "T12.csv",
    ]
    assert [Path(r["file"]).name for r in score(archive / "labels.csv")[1]] == ["T2.csv", "T10.csv"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["."],
        ["*.none", "--model", "cut"],
        [".", "--model", "absent"],
        [".", "--model", "cut", "-o", "no/a.csv"],
    ],
)
def test_a_wrong_call_has_status_2(archive, monkeypatch, arguments):
    monkeypatch.chdir(archive)
    result = run("score", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")


def test_earlier_results_in_the_folder_are_not_scored_and_inputs_are_not_overwritten(archive):
    for _ in range(2):
        assert run("score", archive, "--model", "cut", "-j", 1, "-o", archive / "scores.json").exit_code == 0
    assert len(json.loads((archive / "scores.json").read_text())) == 12
    before = (archive / "T1.csv").read_bytes()
    assert run("score", archive, "--model", "cut", "-o", archive / "T1.csv").exit_code == 2
    assert (archive / "T1.csv").read_bytes() == before


def test_an_interrupted_run_leaves_the_earlier_output(archive, save, monkeypatch):
    def interrupted(file, header, rows):
        file.write("half")
        raise KeyboardInterrupt

    output = save(earlier := "file  score  low  high  status\n", "out/scores.csv")
    monkeypatch.setattr("surgsdk.cli.score.write_csv", interrupted)
    assert run("score", archive, "--model", "cut", "-j", 1, "-o", output).exit_code != 0
    assert output.read_text() == earlier and list(output.parent.iterdir()) == [output]


def test_a_file_named_like_a_formula_stays_text(archive, monkeypatch):
    monkeypatch.chdir(archive)
    (archive / "T1.csv").rename("=SUM(1;2).csv")
    rows = list(
        csv.reader(io.StringIO(run("score", "=SUM(1;2).csv", "--model", "cut", "--format", "csv").stdout))
    )
    assert rows[1][0] == "'=SUM(1;2).csv"


def test_only_text_is_guarded_against_formulas():
    write_rows(file := io.StringIO(), ["a", "b", "c", "d"], [["-2+3", " @x", -1.5, None], ["x;=1", 2]])
    assert file.getvalue() == "a,b,c,d\n'-2+3,' @x,-1.5,\n\"x;=1\",2\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_goes_to_a_terminal_and_results_to_standard_output(archive):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    printed = subprocess.check_output([*SCORE, archive, "--format", "json"], stderr=theirs, env=environment)
    assert b"Scoring" in os.read(ours, 4096) and len(json.loads(printed)) == 12
    os.close(ours)
    os.close(theirs)


def test_the_same_motion_scores_the_same_however_it_was_logged(score, save, cuts):
    time, position, quaternion = cuts[0].time, cuts[0].position[:, 0], cuts[0].rotation[:, 0]
    turn = Rotation.from_quat(quaternion)
    signs = np.where(np.arange(len(time)) % 3, 1, -1)[:, None]
    unity, unity_turn = in_axes("unity", position, turn)
    logs = [
        (table(NATIVE, time, position, quaternion * signs), "--axes", "openxr"),
        (table(NATIVE, time + 1.7e9, position, quaternion), "--axes", "openxr"),
        (table(NATIVE, *(np.repeat(a, 2, 0) for a in (time, position, quaternion))), "--axes", "openxr"),
        (
            table(NATIVE, time * 1e3, position * 1e3, quaternion),
            "--axes",
            "openxr",
            "--units",
            "mm",
            "--time-units",
            "ms",
        ),
        (table(NATIVE[:-6], time, unity, unity_turn.as_euler("zxy", True)[:, [1, 2, 0]] % 360),),
    ]
    for axes in ("unity", "unreal", "ros"):
        own, own_turn = in_axes(axes, position, turn)
        logs.append((table(NATIVE, time, own, own_turn.as_quat()), "--axes", axes))
    scores = [score(save(text), *options)[1][0]["score"] for text, *options in logs]
    assert scores == pytest.approx([surgsdk.Scorer.load("cut").score(cuts[0]).score] * len(logs), abs=0.03)


@pytest.mark.parametrize(
    ("seconds", "metres", "unit"),
    [(1, 1000, "millimetres"), (1, 100, "centimetres"), (1000, 1, "milliseconds")],
)
def test_undeclared_units_are_refused_by_name(score, save, cuts, seconds, metres, unit):
    text = table(NATIVE, cuts[0].time * seconds, cuts[0].position[:, 0] * metres, cuts[0].rotation[:, 0])
    _, (record,) = score(save(text), "--axes", "openxr")
    assert record["status"] == "refused" and unit in record["reason"]


def test_a_long_loss_of_tracking_is_refused_and_a_cut_off_line_is_told(score, archive, save):
    lines = (archive / "T1.csv").read_text().splitlines(True)
    lost = [line.partition(",")[0] + ",,,,,,,\n" for line in lines[50:150]]
    _, records = score(
        save("".join(lines[:50] + lost + lines[150:]), "a.csv"), save("".join(lines)[:-50], "b.csv")
    )
    assert (records[0]["code"], records[1]["status"]) == ("tracking_lost", "ok")
    assert "cut off" in records[1]["notes"][0]


def test_positions_rounded_by_unity_are_refused_by_name(score, save, cuts):
    for cut in cuts:
        text = table(NATIVE, cut.time, cut.position[:, 0].round(2), cut.rotation[:, 0])
        _, (record,) = score(save(text), "--axes", "openxr")
        assert record["status"] == "refused" and "rounded to 1 cm" in record["reason"]


@pytest.mark.parametrize("is_usual", [True, False])
def test_a_model_takes_rounded_positions_only_if_they_were_usual_in_training(cuts, is_usual):
    rounded = [surgsdk.Trajectory(cut.time, (cut.position * 5).round(2)) for cut in cuts]
    exact = [surgsdk.Trajectory(cut.time, cut.position * 5) for cut in cuts]
    recordings = rounded if is_usual else [rounded[0], *exact[1:]]
    model = train([Example(recording, i % 2, f"P{i % 4}") for i, recording in enumerate(recordings)])
    (outcome,) = surgsdk.Scorer.load(model.to_bytes()).score_many(rounded[:1])
    assert isinstance(outcome, surgsdk.Result if is_usual else surgsdk.Refused)
    assert len(model.left_out) == (0 if is_usual else 1)
