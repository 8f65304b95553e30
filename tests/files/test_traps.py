"""A file as people really save it gives the clean file's motion, or a message that names the cause."""

import json

import numpy as np
import pandas as pd
import pytest
from commands import run
from files import motion
from files.motion import (
    CLEAN,
    NATIVE,
    POSITION,
    QUATERNION,
    TIME,
    assert_is_the_motion,
    rows,
    table,
    with_line,
)

import surgsdk
from surgsdk.formats.native import write_csv

SEMICOLONS = CLEAN.replace(",", ";")
RESAVED = {
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas in quotes": "".join(f'"{row}"\n' for row in SEMICOLONS.split())
    .replace(".", ",")
    .replace(";", '","'),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows code page": f"Übung 1\n{CLEAN}".encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "title": f"Position log, 2 February\n\nsubject,4,1.5\n{CLEAN}",
    "separator line": f"sep=;\n{SEMICOLONS}",
    "blank rows": CLEAN.replace("\n", "\n\n,,,,,,,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "capitals": CLEAN.upper(),
    "spaces": CLEAN.replace(",", " , "),
    "column order": "\n".join(",".join(row.split(",")[::-1]) for row in CLEAN.split()),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "text column": CLEAN.replace("\n", ',"a, b"\n'),
    "pandas index": table("," + NATIVE, np.arange(60), TIME, POSITION, QUATERNION),
    "units in the header": table(
        "time_ms,x (mm),y (mm),z (mm),qx,qy,qz,qw", TIME * 1e3, POSITION * 1e3, QUATERNION
    ),
    "row of units": table(f"{NATIVE}\n[ms],[cm],[cm],[cm],-,-,-,-", TIME * 1e3, POSITION * 100, QUATERNION),
    "zeros after a crash": CLEAN + "\0" * 500,
}


@pytest.mark.parametrize("content", RESAVED.values(), ids=RESAVED)
def test_a_resaved_file_reads_as_the_clean_one(read, content):
    trajectory = read(content)
    assert_is_the_motion(trajectory)
    assert (trajectory.extras, trajectory.notes) == ({}, ())


def test_the_axes_line_survives_a_spreadsheet(read):
    assert read("# axes: openxr;;;;;;;\r\n" + SEMICOLONS).axes == "openxr"


TAKING_TURNS = [f"{row},{hand}" for row in rows(TIME, POSITION, QUATERNION) for hand in ("Left", "Right")]
FAULTS = {
    "commas for both": (
        CLEAN.replace(".", ","),
        "line 2: commas serve as both the separator and the decimal mark",
    ),
    "commas for both, in vectors": ("t,position\n0,5,(0,19, 1,37, -6,92)\n", "line 2: commas serve as both"),
    "two runs": (CLEAN + "\n".join(CLEAN.split()[1:]), "line 62: time runs backwards"),
    "two runs after blank lines": (
        "\n\n" + CLEAN + "\n" + "\n".join(CLEAN.split()[1:]),
        "line 65: time runs back",
    ),
    "two headers": (CLEAN + CLEAN, "line 62: repeats the header"),
    "short row": (with_line(CLEAN, 9, "0.23,1,2"), "line 9: has 3 cells"),
    "long row": (with_line(CLEAN, 9, "0.23,1,2,3,0,0,0,1,5"), "line 9: has more cells"),
    "text": (with_line(CLEAN, 9, "0.23,1,abc,3,0,0,0,1"), "line 9: pos_y is 'abc', not a number"),
    "error cell": (with_line(CLEAN, 9, "#VALUE!,1,2,3,0,0,0,1"), "line 9: '#VALUE!' is not a time"),
    "empty column": (
        table(NATIVE, TIME, POSITION, QUATERNION[:, :3], TIME * np.nan),
        "rot_w holds no numbers",
    ),
    "no time": (with_line(CLEAN, 9, ",1,2,3,0,0,0,1"), "line 9: the time is missing"),
    "thousands": (with_line(SEMICOLONS, 9, "0.23;1,234;2;3;0;0;0;1"), "line 9: pos_x is '1,234'.*thousands"),
    "rounded times": (
        table(NATIVE, np.floor(TIME + 1.7e9), POSITION, QUATERNION),
        "2 different times.*rounded",
    ),
    "nanoseconds": (table(NATIVE, TIME * 1e9, POSITION, QUATERNION), "nanoseconds.*--time-units ns"),
    "column missing": (table("time,pos_x,pos_y,speed", TIME, POSITION), "no column pos_z"),
    "column twice": (
        table(NATIVE + ",pos_x", TIME, POSITION, QUATERNION, TIME),
        r"2 \(pos_x\) and 9 \(pos_x\)",
    ),
    "W missing": (table(NATIVE[:-6], TIME, POSITION, QUATERNION[:, :3]), "--angle-units.*rot_w"),
    "no quaternion": (table(NATIVE, TIME, POSITION, QUATERNION * 90), "not a unit quaternion"),
    "numbered parts": (table("t,x,y,z,q0,q1,q2,q3", TIME, POSITION, QUATERNION), "--quaternion-order"),
    "Euler angles": (table("t,x,y,z,roll,pitch,yaw", TIME, POSITION, POSITION * 90), "--axes"),
    "status codes": (
        table(NATIVE + ",status", TIME, POSITION, QUATERNION, TIME > 1.9),
        "--column valid=status",
    ),
    "one tool after another": (
        "\n".join([NATIVE + ",hand", *TAKING_TURNS[:60:2], *TAKING_TURNS[61::2]]),
        r"several tools \(left, right\).*--tool",
    ),
    "no header": (table("", TIME, POSITION, QUATERNION), "no header.*--column"),
    "header only": (NATIVE + "\n", "no rows"),
    "empty": ("", "is empty"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a recording"),
    "damaged gzip": (b"\x1f\x8b\x08\x00" + bytes(20), "cannot be read"),
    "broken JSON": ('[{"time": 0,\n"position": oops}\n]', "line 2: is not valid JSON"),
}


@pytest.mark.parametrize(("content", "message"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_or_ambiguous_file_gets_its_cause(read, content, message):
    with pytest.raises(surgsdk.Error, match=f"trial.csv: .*{message}"):
        read(content)


def test_tools_that_take_turns_are_chosen_by_name(read):
    assert_is_the_motion(read("\n".join([NATIVE + ",hand", *TAKING_TURNS]), tools="Right"))


@pytest.mark.parametrize("name", ["absent.csv", ".", "nul\0.csv"])
def test_a_path_that_is_no_file_is_an_error(tmp_path, name):
    with pytest.raises(surgsdk.Error, match="cannot be read"):
        surgsdk.read(f"{tmp_path}/{name}")


@pytest.mark.parametrize(
    "cells",
    [
        ",,,,,,",
        "NaN,NaN,NaN,NaN,NaN,NaN,NaN",
        "#N/A,-nan(ind),null,0,0,0,1",
        "0.21,1,-0.4,0,0,0,0",
        ",".join(["-3.697314E28"] * 7),
        "0,0,0,0,0,0,1",
    ],
)
def test_lost_tracking_is_never_motion(read, cells):
    trajectory = read(with_line(CLEAN, 12, f"{TIME[10]},{cells}"))
    assert np.flatnonzero(~trajectory.valid).tolist() == [10]
    length = np.linalg.norm(np.diff(POSITION, axis=0), axis=1).sum()
    assert surgsdk.metrics(trajectory)["tool"]["path_length"] == pytest.approx(length, rel=0.02)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("valid", "1", "0"),
        ("isTracked", "True", "False"),
        ("Status", "OK", "MISSING"),
        ("occluded", "0", "1"),
        ("TrackingValid", "True", "False"),
        ("bPoseIsValid", "1", "0"),
        ("positionValid", "1", "0"),
        ("POSEVALID", "1", "0"),
        ("tracking_ok", "yes", "no"),
        ("not_tracked", "0", "1"),
        ("State", "Enabled", "Missing"),
        ("tracking", "1", "0"),
        ("tracking", "on", "off"),
        ("tracking_status", "1", "0"),
        ("device_status", "connected", "disconnected"),
    ],
)
def test_a_flag_marks_lost_tracking(read, name, good, bad):
    lines = [f"{row},{bad if i == 10 else good}" for i, row in enumerate(CLEAN.split()[1:])]
    trajectory = read("\n".join([f"{NATIVE},{name}", *lines]))
    assert np.flatnonzero(~trajectory.valid).tolist() == [10] and not trajectory.extras


@pytest.mark.parametrize("name", ["left_pose_valid", "isLeftTracked", "tracked_left", "LEFTVALID"])
def test_a_flag_that_names_a_tool_is_for_that_tool_alone(read, name):
    header = f"time,left_x,left_y,left_z,right_x,right_y,right_z,{name}"
    trajectory = read(table(header, TIME, POSITION, POSITION + 1, np.arange(60) != 10))
    assert np.argwhere(~trajectory.valid).tolist() == [[10, 0]]


@pytest.mark.parametrize("name", ["gaze_valid", "state", "ok", "gripper_state", "image_status"])
def test_a_verdict_on_something_else_is_a_channel(read, name):
    trajectory = read(table(f"{NATIVE},{name}", TIME, POSITION, QUATERNION, TIME > 1))
    assert trajectory.valid.all() and list(trajectory.extras) == [name]


def with_column(name, early, late):
    lines = [f"{row},{early if i < 9 else late}" for i, row in enumerate(CLEAN.split()[1:])]
    return "\n".join([f"{NATIVE},{name}", *lines])


@pytest.mark.parametrize(
    "column",
    [
        ("State", "Idle", "Cutting"),
        ("State", "Disabled", "Cutting"),
        ("status", "recording", "recording"),
        ("device_status", "connected", "connected"),
        ("tracking", "optical", "optical"),
        ("tool_status", "open", "closed"),
        ("tool_status", "disabled", "enabled"),
    ],
)
def test_words_that_tell_of_no_loss_leave_the_motion_alone(read, column):
    trajectory = read(with_column(*column))
    assert_is_the_motion(trajectory)
    assert trajectory.valid.all()


@pytest.mark.parametrize(
    "column", [("status", 0, 1), ("status", "Foo", "OK"), ("trackingState", "None", "Full")]
)
def test_a_column_that_may_tell_of_a_loss_is_asked_about(read, column):
    with pytest.raises(surgsdk.Error, match=f"ignore={column[0]}"):
        read(with_column(*column))
    assert read(with_column(*column), columns={"phase": column[0]}).valid.all()


@pytest.mark.parametrize("name", ["status", "tool_status", "tracking", "visible", "lost"])
def test_a_valid_column_settles_tracking_also_once_saved(read, tmp_path, name):
    text = table(f"{NATIVE},valid,{name}", TIME, POSITION, QUATERNION, TIME >= 0, TIME > 1)
    write_csv(read(text), tmp_path / "saved.csv")
    for trajectory in (read(text), surgsdk.read(tmp_path / "saved.csv")):
        assert trajectory.valid.all() and trajectory.extras[name].tolist() == (TIME > 1).tolist()
    assert read(text, columns={"lost": name}).valid[:, 0].tolist() == (TIME <= 1).tolist()


def test_rotations_rounded_by_unity_are_an_error_until_they_are_ignored(read):
    text = table(NATIVE, TIME, POSITION, QUATERNION.round(1))
    with pytest.raises(surgsdk.Error, match=r"Quaternion.ToString.*ignore=rot_x,rot_y,rot_z,rot_w"):
        read(text)
    assert_is_the_motion(read(text, columns={"ignore": NATIVE.split(",")[4:]}), rotates=False)


@pytest.mark.parametrize("exact", [(0, 0, 0, 1), (0.5, 0.5, -0.5, 0.5), (0, 0.6, 0, 0.8)])
def test_an_exact_rotation_with_one_decimal_is_read(read, exact):
    assert (read(table(NATIVE, TIME, POSITION, np.tile(exact, (60, 1)))).rotation == exact).all()


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "list"])
def test_json_from_pandas_is_read_in_each_layout(read, orient):
    frame = pd.DataFrame(np.column_stack([TIME, POSITION, QUATERNION]), columns=NATIVE.split(","))
    assert_is_the_motion(
        read(json.dumps(frame.to_dict("list")) if orient == "list" else frame.to_json(orient=orient))
    )


def test_a_long_path_keeps_its_file_name_in_a_message(save):
    sheet = save(f"file,participant\nD:/{'folder/' * 20}shuttle_movement_T002.csv,P1\n")
    assert "/shuttle_movement_T002.csv'" in run("check", sheet).stdout


def test_a_tool_that_rests_at_the_origin_is_tracked(read):
    assert read(
        table(NATIVE, TIME, (POSITION - POSITION[0]) * (TIME > 0.1)[:, None] / 9, QUATERNION)
    ).valid.all()


@pytest.mark.parametrize(("digits", "step"), [(2, "1 cm"), (1, "10 cm")])
def test_positions_rounded_by_unity_are_named(read, caplog, digits, step):
    read(table(NATIVE, TIME, (POSITION * 5).round(digits), QUATERNION))
    assert f"rounded to {step}, as by Vector3.ToString()" in caplog.text


@pytest.mark.parametrize("lost", [5, 10, 11, 30, 70])
def test_a_last_line_that_is_cut_off_is_dropped_and_named(read, caplog, lost):
    trajectory = read(CLEAN[:-lost])
    assert_is_the_motion(trajectory, frames=59)
    assert "trial.csv: line 61 is cut off" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, motion.unity_frames()))[:-40],
        json.dumps({"frames": motion.unity_frames()}, indent=1)[:-40],
        motion.plus().partition(b"Seq_Frame0059_Timestamp")[0],
        motion.jigsaws()[:-300],
    ],
    ids=["jsonl", "json", "mha", "jigsaws"],
)
def test_other_formats_keep_their_whole_frames_after_a_crash(read, content):
    trajectory = read(content)
    assert len(trajectory) == 59 and "cut off" in trajectory.notes[0]
