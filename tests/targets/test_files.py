"""Targets in files, sheets and commands."""

import json

import numpy as np
import pytest
from commands import run
from pytest import approx

import surgsdk
from surgsdk.formats import write_csv
from surgsdk.sheets import read_sheet
from surgsdk.simulate import Faults, Line, Misses, Style, simulate_incision, simulate_incisions

CUT = simulate_incision(Line(start=(0, 1, -0.4)), Faults(drift=0.004), Misses(), Style(), 0).trajectory
HEADER = "x,y,z,normal_x,normal_y,normal_z\n"
PLAIN = f"{HEADER}0,1,-0.4,0,1,0\n0.1,1,-0.4,0,1,0\n"


@pytest.fixture
def folder(tmp_path):
    write_csv(CUT.aimed_at(None), tmp_path / "bare.csv")
    write_csv(CUT, tmp_path / "aimed.csv")
    (tmp_path / "line.csv").write_text(PLAIN)
    return tmp_path


def write_target(target, path):
    np.savetxt(path, np.hstack([target.path, target.normal]), delimiter=",", header=HEADER[:-1], comments="")


def test_a_recording_carries_its_target_and_reads_the_same_poses(folder):
    aimed, bare = surgsdk.read(folder / "aimed.csv"), surgsdk.read(folder / "bare.csv")
    assert np.array_equal(aimed.target.path, CUT.target.path)
    assert np.array_equal(aimed.target.normal, CUT.target.normal)
    assert np.array_equal(aimed.position, bare.position)
    assert (aimed.notes, aimed.extras, aimed.axes, bare.target) == ((), {}, "openxr", None)


def test_a_comment_of_ones_own_is_no_target(folder):
    (folder / "noted.csv").write_text("# target: the left vein\n" + (folder / "bare.csv").read_text())
    assert surgsdk.read(folder / "noted.csv").target is None


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        f"{HEADER}0,1,-0.4,0,1,0\n0.1,1,-0.4,,,\n",
        "\ufeffnx;ny;nz;Pos X (mm);Pos Y (mm);Pos Z (mm)\r\n0;1;0;0,0;1000;-400\r\n0;1;0;100,0;1000;-400\r\n",
        f"# axes: unity\n{HEADER}0,1,0.4,0,1,0\n0.1,1,0.4,0,1,0\n",
        f"# axes: unreal\n{HEADER}40,0,100,0,0,1\n40,10,100,0,0,1\n",
        '{"path": [[0, 100, -40], [10, 100, -40]], "normal": [0, 1, 0], "units": "cm"}',
    ],
)
def test_each_way_of_writing_a_line_gives_the_same_one(folder, text):
    (folder / "other.csv").write_text(text, newline="")
    target = surgsdk.read(folder / "bare.csv", target=folder / "other.csv").target
    assert target.path == approx(np.array([[0, 1, -0.4], [0.1, 1, -0.4]]))
    assert target.normal[0] == approx([0, 1, 0])


def test_a_target_that_declares_nothing_is_converted_like_its_recording(folder):
    (folder / "unity.csv").write_text("# axes: unity\n# units: mm\ntime,x,y,z\n0,0,1000,400\n1,90,1000,400\n")
    (folder / "line.csv").write_text(f"{HEADER}0,1000,400,0,1,0\n90,1000,400,0,1,0\n")
    found = surgsdk.read(folder / "unity.csv", target=folder / "line.csv")
    assert found.target.path == approx(found.position[:, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}0,1,0,0,1,0\n", "two or more"),
        (f"{HEADER}0,1,0,0,1,0\n0.1,nan,0,0,1,0\n", "line 3: y is blank"),
        (f"{HEADER}0,1,0,0,1,0\n100,1,0,0,1,0\n", "units"),
        ("x,y,z\n0,1,0\n0.1,1,0\n", "no columns for the normal"),
        ('{"path": [[0, 0], [1, 1]]}', "is not a target"),
    ],
)
def test_a_bad_target_file_is_named_with_the_cause(folder, text, message):
    (folder / "line.csv").write_text(text)
    with pytest.raises(surgsdk.Error, match=f"line.csv: .*{message}"):
        surgsdk.read(folder / "bare.csv", target=folder / "line.csv")


def scores(command):
    return [
        row["score"]
        for row in json.loads(run(*f"score {command} --model incision --format json -j 1".split()).stdout)
    ]


def test_the_option_the_column_and_the_recording_give_one_score(folder):
    (folder / "sheet.csv").write_text("file,participant,target\nbare.csv,P1,line.csv\naimed.csv,P1,\n")
    expected = approx(surgsdk.Scorer.load("incision").score(CUT).score, abs=0.02)
    assert scores(f"{folder}/sheet.csv") == [expected] * 2
    assert scores(f"{folder} --target {folder}/line.csv") == [expected] * 2
    assert "--target" in run(*f"score {folder}/bare.csv --model incision".split()).stdout


def test_a_target_column_that_names_no_files_is_not_ours(folder):
    (folder / "sheet.csv").write_text("file,participant,target\nbare.csv,P1,artery\n")
    assert read_sheet(folder / "sheet.csv", rated=False).rows[0].target is None


def test_metrics_and_the_report_show_the_line(folder):
    (row,) = json.loads(
        run(*f"metrics {folder}/bare.csv --target {folder}/line.csv --format json".split()).stdout
    )
    assert row["max_distance"] == approx(0.004, abs=4e-4)
    run(*f"report {folder}/aimed.csv --model incision -o {folder}/page.html".split())
    page = (folder / "page.html").read_text()
    assert "Against the planned line" in page
    assert f"{1000 * row['max_distance']:.1f} mm" in page


def test_a_sheet_with_a_line_for_each_attempt_trains_a_model_that_needs_one(tmp_path):
    rows = ["file,participant,score,target"]
    for index, (person, _, _, cut) in enumerate(simulate_incisions(6, 1, 6, seed=3)):
        write_csv(cut.trajectory.aimed_at(None), tmp_path / f"{index}.csv")
        write_target(cut.trajectory.target, tmp_path / f"line{index}.csv")
        rows.append(f"{index}.csv,{person},{cut.score},line{index}.csv")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    assert run(*f"train {tmp_path}/labels.csv --scale 0 10 -o {tmp_path}/m.surgmodel".split()).exit_code == 0
    scorer = surgsdk.Scorer.load(tmp_path / "m.surgmodel")
    aside = simulate_incision(Line(), Faults(), Misses(offset=0.05), Style(), 0).trajectory
    assert scorer.needs_target
    assert scorer.score(CUT).score > 5
    assert all(isinstance(each, surgsdk.Refused) or each.score < 3 for each in scorer.score_many([aside]))
