"""No command replaces an input, or a file of another kind than it writes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from commands import run, succeed
from files.motion import CLEAN, NATIVE

import surgsdk
from surgsdk.batch.discovery import find_recordings

SHEET = "file,participant,score\n" + "".join(f"archive/T{i + 1}.csv,P{i % 4},{i % 10}\n" for i in range(12))


@pytest.fixture(autouse=True)
def lab(archive, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("labels.csv", "other.csv", "mine_tables/recordings.csv"):
        save(SHEET, name)
    save('units = "m"\n', "lab.toml")
    save("<!DOCTYPE html>\n<title>My thesis</title>", "thesis.html")
    save("Notes", "notes.onnx")
    save(surgsdk.Scorer.load("cut").model.to_bytes(), "m.surgmodel")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("score archive --model cut -o labels.csv", "is not a table of scores"),
        ("score archive --model cut -o archive/T1.csv", "is not a table of scores"),
        ("score archive --model cut --profile lab.toml -o lab.toml", "cannot be written as .toml"),
        ("score archive --model cut -o /dev/null", "it is a device or a pipe"),
        ("score archive --model cut -o archive/..", "it is a folder"),
        ("score archive --model cut -o scores.xlsx", "cannot be written as .xlsx"),
        ("convert archive/T1.csv -o new.xlsx", "ends in .csv"),
        ("convert archive/T1.csv -o other.csv --overwrite", "is not a native CSV"),
        ("convert archive/T1.csv -o archive/T2.csv", "holds another recording"),
        ("convert archive/T1.csv -o new.csv --save-profile archive/T1.csv", "one of the inputs"),
        ("convert archive/T1.csv -o new.csv --save-profile other.csv", "is not a profile"),
        ("convert archive/T1.csv -o new.csv --save-profile new.csv", "also where a recording goes"),
        ("convert archive/T1.csv -o new.csv --profile lab.toml --save-profile lab.toml", "one of the inputs"),
        ("train labels.csv --scale 0 10 -o other.csv", "is not a model"),
        ("finetune m.surgmodel labels.csv -o archive/T1.csv", "is not a model"),
        ("finetune m.surgmodel labels.csv -o m.surgmodel", "one of the inputs"),
        ("adapt m.surgmodel labels.csv archive -o m.surgmodel", "one of the inputs"),
        ("adapt cut labels.csv archive -o archive/T1.csv", "is not a model"),
        ("adapt cut labels.csv archive -o new.surgmodel --log other.csv", "is not a log"),
        ("export cut -o notes.onnx", "is not an ONNX"),
        ("report archive/T1.csv --model cut -o thesis.html", "is not one of surgsdk's pages"),
        ("evaluate labels.csv --scale 0 10 -o thesis.html", "is not one of surgsdk's pages"),
        ("study labels.csv --model cut -o thesis.html", "is not one of surgsdk's pages"),
        ("study labels.csv --model cut -o mine.html", "other files than a study's tables"),
        ("study mine_tables/recordings.csv --model cut -o mine.html", "one of the inputs"),
    ],
)
def test_a_slip_loses_nothing(line, cause):
    before = contents()
    result = run(*line.split())
    assert result.exit_code and cause in result.stderr
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "score archive --model cut -j 1 -o archive/scores.csv",
        "score archive --model cut -j 1 -o archive/scores.json",
        "score archive --model cut -j 1 -o archive/scores.txt",
        "convert archive -j 1 -o out --units m --save-profile new.toml",
        "export cut -o new.onnx",
        pytest.param(
            "export cut -o new.tflite",
            marks=pytest.mark.skipif(
                sys.version_info >= (3, 15), reason="LiteRT has no build for Python 3.15 yet"
            ),
        ),
        "report archive/T1.csv --model cut -o archive/page.html",
        "study labels.csv --model cut -j 1 -o archive/study.html",
        "adapt cut labels.csv archive --scale 0 10 -o archive/new.surgmodel",
    ],
)
@pytest.mark.slow
def test_a_command_runs_again_and_its_results_are_not_taken_for_recordings(line):
    assert [run(*line.split()).exit_code for _ in range(2)] == [0, 0]
    assert len(find_recordings("archive")) == 12
    assert "Checked 12:" in run("check", "archive", "-j", 1).stdout


def test_scores_to_which_a_column_was_added_are_kept():
    line = ["score", "archive/T1.csv", "--model", "cut", "-o", scores := Path("scores.csv")]
    run(*line)
    scores.write_text(rated := scores.read_text().replace("\n", ",rating\n"))
    assert (run(*line).exit_code, scores.read_text()) == (2, rated)


def test_convert_replaces_a_namesake_only_when_told_to():
    Path("second").mkdir()
    shutil.copy("archive/T2.csv", "second/T1.csv")
    run("convert", "archive", "-o", "out", "-j", 1)
    assert run("convert", "second", "-o", "out").exit_code == 1
    assert Path("out/T1.csv").read_text() == Path("archive/T1.csv").read_text()
    assert run("convert", "second", "-o", "out", "--overwrite").exit_code == 0
    assert Path("out/T1.csv").read_text() == Path("archive/T2.csv").read_text()


def test_convert_names_the_columns_that_it_leaves_out(save):
    text = "\n".join([f"{NATIVE},Subject,Phase,grip", *(f"{row},7,reach,1" for row in CLEAN.split()[1:])])
    assert "left out: Subject, Phase." in run("convert", save(text), "-o", "new.csv").stderr


def test_a_csv_that_is_not_ascii_is_marked_for_excel_and_still_known_as_ours():
    shutil.copy("archive/T1.csv", "José.csv")
    for name, start in (
        ("archive/T1.csv", b"file,"),
        ("José.csv", b"\xef\xbb\xbffile,"),
        ("archive/T1.csv", b"file,"),
    ):
        succeed("score", name, "--model", "cut", "-o", "scores.csv")
        assert Path("scores.csv").read_bytes().startswith(start)
        assert f"\n{name}," in Path("scores.csv").read_text("utf-8-sig")


def in_a_process(*arguments, **settings):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-m", "surgsdk", *arguments]
    return subprocess.run(command, env=environment, stderr=subprocess.PIPE, check=False, **settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "metrics 田中.csv --format csv",
        "report 田中.csv --model cut -o a.html",
        "study people.csv --model cut -o b.html",
    ],
)
def test_a_windows_pipe_takes_any_letter(save, line):
    shutil.copy("archive/T1.csv", "田中.csv")
    rows = (f"archive/T{i + 1}.csv,田{i % 4},{i // 4},組{i % 2}\n" for i in range(12))
    save("file,participant,session,group\n" + "".join(rows), "people.csv")
    done = in_a_process(*line.split(), stdout=subprocess.PIPE)
    assert done.returncode == 0 and done.stdout, done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("line", ["score archive --model cut", "check archive", "info cut", "--help"])
def test_a_full_disk_gives_one_line(line):
    with Path("/dev/full").open("w") as full:
        done = in_a_process(*line.split(), stdout=full)
    assert (done.returncode, done.stderr) == (
        1,
        b"Error: No space left on device. The output is incomplete.\n",
    )
