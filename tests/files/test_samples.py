"""Files from other people's trackers, and real recordings."""

import csv
import json
import re
import shlex

import numpy as np
import pytest
from commands import run, succeed

import surgsdk
from surgsdk.sheets import examine_sheet


def test_the_uxf_sample_and_its_index(shared):
    trajectory = surgsdk.read(shared / "formats/uxf/shuttle_movement_T001.csv")
    assert (trajectory.axes, trajectory.time[0], trajectory.position[0, 0, 1]) == ("openxr", 7.323537, 2.0106)
    # Unity's Euler(0, 270, 90) is (0.5, 0.5, -0.5, -0.5), and the change of hand negates X and Y.
    assert abs(trajectory.rotation[0, 0] @ [-0.5, -0.5, -0.5, -0.5]) == pytest.approx(1)
    sheet, problems = examine_sheet(shared / "formats/uxf/trial_results.csv", rated=False)
    assert [row.file.name for row in sheet.rows] == ["shuttle_movement_T001.csv"]
    assert problems and all("no file matches" in problem.cause for problem in problems)


def test_the_lost_frame_in_the_plus_sample_adds_no_path(shared):
    trajectory = surgsdk.read(shared / "formats/plus/TransformInterpolationTest.igs.mha")
    assert (trajectory.tools, len(trajectory)) == (("probe",), 500)
    assert np.flatnonzero(~trajectory.valid).tolist() == [7]
    assert surgsdk.metrics(trajectory)["probe"]["path_length"] < 0.1


def test_invalid_images_in_the_plus_sample_leave_its_poses_alone(shared):
    trajectory = surgsdk.read(shared / "formats/plus/ReferenceToRASCalibration.igs.mha")
    assert (trajectory.tools, int(trajectory.valid.sum())) == (("stylus",), 93)
    apart = np.subtract([19.58, 126.83, -380.09], [60.6, 137.86, -296])
    assert np.linalg.norm(trajectory.position[0, 0]) == pytest.approx(np.linalg.norm(apart) / 1000, rel=0.01)


def test_the_motive_sample(shared):
    trajectory = surgsdk.read(shared / "formats/motive/sample_optitrack_take.csv")
    assert (trajectory.tools, len(trajectory), trajectory.duration) == (("rigid_body_1",), 250, 2.075)
    assert (trajectory.position[0, 0, 0], trajectory.rotation[0, 0, 3]) == (0.060002, -1)


def test_the_ndi_log_through_a_mapping(shared):
    columns = {"time": ["Hour", "Minutes", "Seconds", "ms"]}
    for tool in "abcd":
        columns[f"{tool}_position"] = [axis + tool for axis in "XYZ"]
        columns[f"{tool}_rotation"] = [f"q{part}{tool}" for part in "oxyz"]
    (path,) = (shared / "formats/ndi").glob("*.csv")
    trajectory = surgsdk.read(path, columns=columns, units="mm", quaternion_order="wxyz")
    assert (len(trajectory), trajectory.duration) == (158, pytest.approx(7.381))
    assert trajectory.valid[:4].sum(1).tolist() == [0, 1, 2, 2] and "cut off" in trajectory.notes[0]
    np.testing.assert_allclose(trajectory.position[2, 0], [0.10284, -0.06, -0.15825])
    assert trajectory.rotation[2, 0, 3] == 0.3615


def test_every_robot_trial_is_checked_and_measured_with_its_pauses(shared):
    result = run("check", shared / "data/peg/trials.csv", "--format", "json", "--jobs", 1)
    _, *trials = json.loads(result.stdout)
    assert (result.exit_code, len(trials)) == (0, 23)
    for trial in trials:
        steps = np.diff(np.loadtxt(trial["file"], delimiter=",", skiprows=1, usecols=0))
        assert [length for _, length in trial["pauses"]] == steps[steps > 0.5].tolist()
    assert run("metrics", shared / "data/peg/recordings").exit_code == 0


def test_each_case_gives_its_motion_or_a_named_cause(shared):
    folder = shared / "formats/cases"
    with (folder / "expected.csv").open() as file:
        cases = list(csv.reader(file))[1:]
    for name, options, right in cases:
        (report,) = json.loads(run("check", folder / name, *shlex.split(options), "--format", "json").stdout)
        if report["problems"]:
            assert re.search("error|message|advi[cs]e|problem|warning", right), (name, report)
            continue
        assert report["duration"] == pytest.approx(float(re.search(r"([\d.]+) s;", right)[1]), abs=0.01), name
        if lengths := re.findall(r"path ([\d.]+) m", right):
            measured = json.loads(
                succeed("metrics", folder / name, *shlex.split(options), "--format", "json")
            )
            for tool, length in zip(measured, lengths, strict=False):
                assert tool["path_length"] == pytest.approx(float(length), abs=0.003), name
