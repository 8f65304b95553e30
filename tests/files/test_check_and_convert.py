"""surgsdk check and surgsdk convert"""

import json

import numpy as np
import pytest
from commands import run
from files import motion
from files.motion import CLEAN, NATIVE, POSITION, QUATERNION, TIME, assert_is_the_motion, table, with_line

import surgsdk


@pytest.fixture
def check():
    def check(*arguments):
        result = run("check", "--format", "json", "--jobs", 1, *arguments)
        return result.exit_code, json.loads(result.stdout)

    return check


def test_check_describes_a_sound_file(save):
    result = run("check", save(motion.plus(lost=[("Stylus", 5)])))
    assert result.exit_code == 0
    for fact in (
        "PLUS sequence",
        "tools: stylus",
        "30 Hz",
        "1.97 s",
        "units: mm",
        "lost tracking in 1 of 60",
    ):
        assert fact in result.stdout


def test_check_lists_every_problem_of_a_file_at_once(check, save):
    text = table(NATIVE, TIME * 1000, POSITION * 1000, QUATERNION)
    for number, line in {5: "100,a,2,3,0,0,0,1", 9: "1,2", 30: "5,250,1000,-390,0,0,0,1"}.items():
        text = with_line(text, number, line)
    status, (report,) = check(save(text[:-30]))
    found = " ".join(report["problems"])
    for cause in (
        "line 5: pos_x",
        "line 9: has 2",
        "line 30: time runs back",
        "--time-units ms",
        "--units mm",
    ):
        assert cause in found
    assert status == 1 and "line 61 is cut off" in report["warnings"][0]


def test_pauses_are_reported_and_are_no_problem(check, save):
    status, (report,) = check(save(table(NATIVE, TIME + 4 * (TIME > 1), POSITION, QUATERNION)))
    assert (status, report["rate"]) == (0, pytest.approx(30))
    np.testing.assert_allclose(report["pauses"], [[1, 4 + 1 / 30]])


def test_check_of_a_sheet_covers_its_rows_and_its_recordings(check, save):
    for name in "abcd":
        save(CLEAN if name != "b" else "", f"data/{name}.csv")
    status, (sheet, *recordings) = check(save("file,participant,score\na,1,3\nb,1,4000\nc,2,2\ne,2,1\n"))
    assert [problem[:28] for problem in sheet["problems"]] == [
        "row 3: the rating 4000 is fa",
        "row 5: no file matches 'e'. ",
    ]
    assert "no row names d.csv" in sheet["warnings"][0]
    assert (status, [report["status"] for report in recordings]) == (1, ["ok", "error", "ok"])


def test_check_with_a_model_gives_its_verdict(check, archive, save):
    _, (scored, undeclared) = check(archive / "T1.csv", save(CLEAN), "--model", "cut")
    assert scored["status"] == "ok" and "--axes" in undeclared["problems"][0]


def test_convert_writes_native_csv_in_openxr_axes(save, tmp_path):
    assert run("convert", save(motion.ros()), "--output", tmp_path / "out.csv").exit_code == 0
    assert (tmp_path / "out.csv").read_text().startswith(f"# axes: openxr\n{NATIVE}\n")
    assert_is_the_motion(surgsdk.read(tmp_path / "out.csv"))


def test_convert_keeps_subfolders_and_goes_on_past_a_bad_file(save, tmp_path):
    save(motion.plus(), "in/a/one.igs.mha")
    save(motion.motive(), "in/b/one.csv")
    save(table(NATIVE, TIME, POSITION * 1000, QUATERNION), "in/b/two.csv")
    result = run("convert", tmp_path / "in", "-o", tmp_path / "out", "-j", 1)
    assert result.exit_code == 1 and "--units mm" in result.stderr
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("out/*/*"))
    assert written == ["out/a/one.igs.csv", "out/b/one.csv"]
    assert [surgsdk.read(tmp_path / name).axes for name in written] == ["unknown", "openxr"]


def test_convert_never_overwrites_its_input(save, tmp_path):
    path = save(motion.motive())
    assert [run("convert", path, "-o", output).exit_code for output in (path, tmp_path)] == [2, 2]
    assert path.read_text() == motion.motive()


def test_options_saved_by_convert_serve_other_commands(check, save, tmp_path):
    path = save(table("a,b,c", POSITION * 1000))
    options = ["--column", "position=a,b,c", "--units", "mm", "--rate", 30]
    run("convert", path, "-o", tmp_path / "out.csv", *options, "--save-profile", tmp_path / "lab.toml")
    assert (check(path)[0], check(path, "--profile", tmp_path / "lab.toml")[0]) == (1, 0)


def test_metrics_refuses_millimetres_until_they_are_declared(save):
    path = save(table(NATIVE, TIME, POSITION * 1000, QUATERNION))
    assert "--units mm" in run("metrics", path).stderr
    assert [run("metrics", path, *option).exit_code for option in ([], ["--units", "mm"])] == [1, 0]


def test_metrics_in_python_makes_the_same_check(save):
    path = save(table(NATIVE, TIME, POSITION * 1000, QUATERNION))
    with pytest.raises(surgsdk.Error, match="--units mm"):
        surgsdk.metrics(path)
    with pytest.raises(surgsdk.Error, match="read already"):
        surgsdk.metrics(surgsdk.read(path), units="mm")
    length = np.linalg.norm(np.diff(POSITION, axis=0), axis=1).sum()
    assert surgsdk.metrics(path, units="mm")["tool"]["path_length"] == pytest.approx(length, rel=0.02)
