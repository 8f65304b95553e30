"""Each known layout gives the motion that was written in it."""

import gzip
import json
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest
from files import motion
from files.motion import (
    CLEAN,
    NATIVE,
    POSITION,
    QUATERNION,
    TIME,
    TURN,
    assert_is_the_motion,
    in_axes,
    rows,
    table,
)

import surgsdk
from surgsdk.formats import write_csv
from surgsdk.formats.source import read_text


def test_native_csv_has_unknown_axes_unless_it_says(read):
    assert_is_the_motion(read(CLEAN))
    assert (read(CLEAN).axes, read("# axes: openxr\n" + CLEAN).axes) == ("unknown", "openxr")


def test_native_csv_holds_several_tools_flags_and_extras(read):
    header = f"{NATIVE.replace(',', ',left_')},right_pos_x,right_pos_y,right_pos_z,right_valid,left_gripper"
    trajectory = read(table(header, TIME, POSITION, QUATERNION, POSITION + 1, TIME > 0, TIME * 2))
    assert_is_the_motion(trajectory)
    assert trajectory.tools == ("left", "right") and not trajectory.has_rotation(1)
    assert np.flatnonzero(~trajectory.valid[:, 1]).tolist() == [0]
    assert list(trajectory.extras) == ["left_gripper"]
    np.testing.assert_allclose(trajectory.extras["left_gripper"], TIME * 2)


def test_written_csv_reads_back_to_the_last_bit(tmp_path):
    position = np.stack([POSITION / 3, POSITION + 1], 1)
    rotation = np.stack([TURN.as_quat(), np.full((60, 4), np.nan)], 1)
    valid = np.arange(120).reshape(60, 2) != 7
    before = surgsdk.Trajectory(
        TIME + 1.7e9, position, rotation, valid, ["a", "b"], {"force_s": TIME}, "openxr"
    )
    write_csv(before, tmp_path / "out.csv")
    after = surgsdk.read(tmp_path / "out.csv")
    for name in ("time", "position", "rotation", "valid", "tools", "extras", "axes"):
        np.testing.assert_equal(getattr(after, name), getattr(before, name))


def test_uxf_has_unity_euler_angles_that_wrap_at_360(read):
    position, turn = in_axes("unity")
    angles = turn.as_euler("zxy", degrees=True)[:, [1, 2, 0]] % 360
    assert np.abs(np.diff(angles, axis=0)).max() > 300
    trajectory = read(table("time,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z", TIME, position, angles))
    assert_is_the_motion(trajectory)
    assert trajectory.axes == "openxr"


def test_ad_hoc_unity_csv_with_w_first(read):
    position, turn = in_axes("unity")
    names = [
        f"right_controller_{name}" for name in ("pos_x", "pos_y", "pos_z", "rot_w", "rot_x", "rot_y", "rot_z")
    ]
    header = ",".join(["timestamp", "hmd_pos_x", "hmd_pos_y", "hmd_pos_z", *names])
    trajectory = read(
        table(header, TIME, position + 1, position, np.roll(turn.as_quat(), 1, 1)), axes="unity"
    )
    assert trajectory.tools == ("hmd", "right_controller")
    assert_is_the_motion(trajectory, tool=1)


def test_bare_positions_with_decimal_commas_need_a_rate(read):
    text = table("X;Y;Z", POSITION, separator=";").replace(".", ",")
    with pytest.raises(surgsdk.Error, match="--rate"):
        read(text)
    assert_is_the_motion(read(text, rate=30), rotates=False)


@pytest.mark.parametrize("header", ["Time,Position,Rotation", NATIVE])
@pytest.mark.parametrize(("separator", "quote", "mark"), [(",", "", "."), (",", '"', "."), (";", "", ",")])
def test_cells_may_hold_whole_vectors(read, header, separator, quote, mark):
    cells = zip(rows(TIME), rows(POSITION, separator="| "), rows(QUATERNION, separator="| "), strict=True)
    lines = [separator.join([t, f"{quote}({p}){quote}", f"{quote}({q}){quote}"]) for t, p, q in cells]
    text = "\n".join([header.replace(",", separator), *lines]).replace(".", mark).replace("|", ",")
    assert_is_the_motion(read(text))


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda frames: json.dumps({"user": "a", "events": [{"name": "start"}], "Items": frames}, indent=2),
        lambda frames: "\n".join(map(json.dumps, frames)),
        lambda frames: "\n".join(map(json.dumps, [{"user": "a"}, *frames])),
    ],
)
def test_unity_json_bare_wrapped_or_in_lines(read, dump):
    assert_is_the_motion(read(dump(motion.unity_frames()), axes="unity"))


def test_json_may_have_a_list_for_each_tool(read):
    text = json.dumps({"axes": "unity", "left": motion.unity_frames()[:9], "right": motion.unity_frames()})
    both = read(text)
    assert_is_the_motion(both, tool=1)
    assert both.tools == ("left", "right") and both.valid[:, 0].sum() == 10
    assert_is_the_motion(read(text, tools="right"))


def test_jigsaws_has_four_arms_at_30_hz(read):
    trajectory = read(motion.jigsaws())
    assert trajectory.tools == ("master_left", "master_right", "slave_left", "slave_right")
    assert_is_the_motion(trajectory, tool=2)
    assert list(trajectory.extras) == [f"{tool}_gripper" for tool in trajectory.tools]
    np.testing.assert_allclose(trajectory.extras["slave_right_gripper"], 3 * TIME, atol=1e-6)


def test_rosma_dates_run_past_midnight(read):
    names = [f"PSM1_position_{axis}" for axis in "xyz"] + [f"PSM1_orientation_{part}" for part in "xyzw"]
    start = datetime(2019, 12, 31, 23, 59, 59)
    dates = [(start + timedelta(seconds=t)).strftime("%Y-%m-%d.%H:%M:%S.%f") for t in TIME]
    lines = [f"{date},{row}" for date, row in zip(dates, rows(POSITION, QUATERNION), strict=True)]
    trajectory = read("\n".join([",".join(["Date", *names]), *lines]))
    assert trajectory.tools == ("psm1",)
    assert_is_the_motion(trajectory)


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S.%f+02:00", "%d/%m/%Y %I:%M:%S.%f %p", "%H:%M:%S.%f"])
def test_times_may_be_text(read, form):
    times = [(datetime(2024, 2, 1, 12, 59, 59) + timedelta(seconds=t)).strftime(form) for t in TIME]
    lines = [f"{time},{row}" for time, row in zip(times, rows(POSITION, QUATERNION), strict=True)]
    assert_is_the_motion(read("\n".join([NATIVE, *lines])))


@pytest.mark.parametrize(
    ("pose", "stamped"), [("field.pose.", True), ("field.pose.pose.", True), ("field.pose.", False)]
)
def test_ros_prefers_the_stamp_where_it_is_set(read, pose, stamped):
    trajectory = read(motion.ros(pose, stamped))
    assert_is_the_motion(trajectory)
    assert (trajectory.axes, trajectory.extras) == ("openxr", {})


@pytest.mark.parametrize(
    "comments",
    ["", "# ground truth\n# timestamp tx ty tz qx qy qz qw", "# each line: timestamp tx ty tz qx qy qz qw"],
)
def test_tum_with_or_without_comments(read, comments):
    assert_is_the_motion(read(table(comments, TIME + 1305, POSITION, QUATERNION, separator=" ")))


def test_plus_poses_are_relative_to_the_reference(read):
    trajectory = read(motion.plus())
    assert trajectory.tools == ("stylus",)
    assert_is_the_motion(trajectory)


def test_plus_pose_is_lost_with_the_tool_or_the_reference(read):
    trajectory = read(motion.plus(lost=[("Stylus", 5), ("Reference", 20)]))
    assert np.flatnonzero(~trajectory.valid).tolist() == [5, 20]


@pytest.mark.parametrize(("units", "scale"), [("Meters", 1), ("Centimeters", 100), ("Millimeters", 1000)])
def test_motive_gives_its_rigid_bodies_in_its_stated_units(read, units, scale):
    trajectory = read(motion.motive(units, scale))
    assert (trajectory.tools, trajectory.extras) == (("scalpel",), {})
    assert_is_the_motion(trajectory)


def test_motive_leaves_occluded_cells_empty(read):
    trajectory = read(motion.with_line(motion.motive(), 18, f"10,{TIME[10]},,,,,,,,,1,2,3"))
    assert np.flatnonzero(~trajectory.valid).tolist() == [10]


@pytest.mark.parametrize("content", [CLEAN.encode(), motion.plus()], ids=["csv", "mha"])
def test_gzip_is_known_by_content(read, content):
    assert_is_the_motion(read(gzip.compress(content)))


def test_a_workbook_is_read_as_its_table(tmp_path):
    book = openpyxl.Workbook()
    for row in [NATIVE.split(","), *np.column_stack([TIME, POSITION, QUATERNION]).tolist()]:
        book.active.append(row)
    book.save(tmp_path / "trial.xlsx")
    assert_is_the_motion(surgsdk.read(tmp_path / "trial.xlsx"))


@pytest.mark.parametrize(
    "header",
    [
        "Time (s),Pos X [m],Pos Y [m],Pos Z [m],Rot X,Rot Y,Rot Z,Rot W",
        "t,x,y,z,qx,qy,qz,qw",
        "TimeStamp,RightHandPosX,RightHandPosY,RightHandPosZ,RightHandRotX,RightHandRotY,RightHandRotZ,RightHandRotW",
        "seconds,position.x,position.y,position.z,orientation.x,orientation.y,orientation.z,orientation.w",
        "time,tip_x,tip_y,tip_z,tip_qx,tip_qy,tip_qz,tip_qw",
        "time,x_pos,y_pos,z_pos,x_rot,y_rot,z_rot,w_rot",
        "# " + NATIVE,
    ],
)
def test_common_column_names_need_no_mapping(read, header):
    trajectory = read(table(header, TIME, POSITION, QUATERNION))
    assert_is_the_motion(trajectory)
    assert trajectory.extras == {}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last", ["ab", "é", "a\n\0\0"])
def test_a_long_file_reads_the_same_wherever_its_blocks_end(save, end, last):
    for shift in range(3):
        text = "t" * shift + "a\n" * 600_000 + last
        assert read_text(str(save(text.replace("\n", end)))) == text.rstrip("\0")
