"""What trackers and robots write gives the motion that was written, with no option that the file makes needless."""

import numpy as np
import pytest
from commands import run
from files import motion, trackers
from files.motion import (
    POSITION,
    QUATERNION,
    TIME,
    TURN,
    assert_is_the_motion,
    in_axes,
    rows,
    table,
    with_line,
)
from files.trackers import SECOND

import surgsdk

ROS_2_NAMES = "header.stamp.sec,header.stamp.nanosec,header.frame_id," + ",".join(
    [*(f"pose.position.{axis}" for axis in "xyz"), *(f"pose.orientation.{part}" for part in "xyzw")]
)
DEVICES = (
    "Devices\n1000\n,,Plate - CoP,,\nFrame,Sub Frame,Cx,Cy,Cz\n,,mm,mm,mm\n" + "1,0,1,2,3\n" * 900 + "\n"
)
TWO_MARKERS = {
    "Vicon": trackers.vicon(),
    "Vicon among other tables": DEVICES + trackers.vicon() + "\n" + DEVICES,
    "Qualisys": trackers.qualisys(),
    "Qualisys without names": trackers.qualisys(named=False),
    "Qualisys without times": trackers.qualisys(timed=False),
    "Qualisys bare": trackers.qualisys(named=False, timed=False),
    "TRC": trackers.trc(),
    "TRC in metres": trackers.trc("m", 1e-3),
    "TRC with commas": trackers.trc().replace("\t", ","),
    "TRC with spaces": trackers.trc().replace("\t", "  "),
    "TRC with spaces under tabs": trackers.trc()[::-1].replace("\t", " ", 60 * 7)[::-1],
    "TRC with decimal commas": trackers.trc().replace(".", ","),
    "Optotrak": trackers.optotrak(),
}
TWO_BODIES = {
    "NDI": trackers.ndi(),
    "NDI with strays": trackers.ndi(strays=True),
    "Qualisys": trackers.qualisys("6D"),
    "Qualisys bare": trackers.qualisys("6D", named=False, timed=False),
    "Perk Tutor": trackers.perk(),
}
ONE_BODY = {
    "NRRD": trackers.nrrd(),
    "Unreal": trackers.unreal(),
    "Unreal's exported text": trackers.unreal('"(X={},Y={},Z={})"', '"(Pitch={},Yaw={},Roll={})"'),
    "ROS 2": trackers.ros2_csv(),
    "ROS 2 from Excel": trackers.ros2_csv().replace(",", ";").replace(".", ","),
    "ROS 2 transforms": trackers.ros2_csv("world,tip"),
    "ROS 2 odometry": trackers.ros2_csv("odom,base", rest=78),
    "ROS 2 with names": trackers.ros2_csv(header=[ROS_2_NAMES]),
    "the dVRK's camera": trackers.ros2_csv("ECM", "dvrk"),
    "PlotJuggler": trackers.plot_juggler(),
    "Universal Robots": table(
        "timestamp " + " ".join(f"actual_TCP_pose_{i}" for i in range(6)),
        TIME,
        POSITION,
        TURN.as_rotvec(),
        separator=" ",
    ),
    "a quaternion without a name": table(
        "time,w,x,y,z,pos_x,pos_y,pos_z", TIME, np.roll(QUATERNION, 1, 1), POSITION
    ),
}


def assert_is_both(trajectory, rotates, names=("tip", "grip")):
    assert trajectory.tools == names and trajectory.valid.all()
    assert_is_the_motion(trajectory, rotates=rotates)
    np.testing.assert_allclose(trajectory.position[:, 1], SECOND, atol=1e-6)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", TWO_MARKERS.values(), ids=TWO_MARKERS)
def test_markers_have_the_headers_names_rate_and_units(read, text, end):
    assert_is_both(trajectory := read(text.replace("\n", end)), rotates=False)
    assert (trajectory.extras, trajectory.notes) == ({}, ())


@pytest.mark.parametrize("text", TWO_BODIES.values(), ids=TWO_BODIES)
def test_bodies_have_their_rotations_too(read, text):
    assert_is_both(trajectory := read(text), rotates=True)
    assert (trajectory.extras, trajectory.notes) == ({}, ())


@pytest.mark.parametrize("content", ONE_BODY.values(), ids=ONE_BODY)
def test_one_tool_needs_no_option(read, content):
    assert_is_the_motion(trajectory := read(content))
    assert (len(trajectory.tools), trajectory.notes) == (1, ())


def test_ndi_loses_a_tool_for_any_state_but_ok(read):
    assert np.argwhere(~read(trackers.ndi(lost=[7, 8])).valid).tolist() == [[7, 0], [8, 0]]


@pytest.mark.parametrize("kind", ["3D", "6D"])
@pytest.mark.parametrize("hidden", ["NULL", "NaN", "", "0.000"])
def test_a_bare_qualisys_file_may_start_with_a_hidden_tool(read, kind, hidden):
    text = trackers.qualisys(kind, named=False, timed=False)
    own = 3 if kind == "3D" else 16
    trajectory = read(with_line(text, 7, "\t".join([hidden] * own + text.split("\n")[6].split("\t")[own:])))
    assert np.argwhere(~trajectory.valid).tolist() == [[0, 0]]
    np.testing.assert_allclose(trajectory.position[:, 1], SECOND, atol=1e-6)


def test_an_older_vicon_export_has_no_row_of_units(read):
    header = "TRAJECTORIES\n30.000000,Hz\n,Kit:tip,,,Kit:grip,,\nField #" + ",X,Y,Z" * 2
    assert_is_both(read(table(header, trackers.FRAMES, trackers.MARKERS), units="mm"), rotates=False)


def test_unreals_cells_keep_their_axes_and_centimetres_under_a_mapping(read):
    text = trackers.unreal().partition("\n")[2]
    assert_is_the_motion(read(text, columns={"time": 1, "position": [2, 3, 4]}), rotates=False)


def test_plotjugglers_topics_are_known_under_a_renamed_clock(read):
    assert_is_the_motion(read(trackers.plot_juggler().replace("__time", "Time")))


def test_a_frame_number_that_outruns_the_rows_is_named(read):
    text = table("frame,x,y,z", 700 + 8 * np.arange(60), POSITION)
    with pytest.raises(surgsdk.Error, match="rate is 8 times the rows'"):
        read(text)
    assert_is_the_motion(trajectory := read(text, rate=8 * 30), rotates=False)
    assert len(trajectory.notes) == 1
    assert "has 3.75 rows a second" in read(text, rate=30).notes[0]


def test_a_row_may_end_before_a_hidden_marker_but_not_within_one(read):
    row = f"6\t{TIME[5]}\t" + rows(POSITION[5:6] * 1000, separator="\t")[0]
    assert np.argwhere(~read(with_line(trackers.trc(), 12, row)).valid).tolist() == [[5, 1]]
    with pytest.raises(surgsdk.Error, match="line 12: has 6 cells"):
        read(with_line(trackers.trc(), 12, row + "\t1"))
    with pytest.raises(surgsdk.Error, match="line 12: has 5 cells"):  # which might be of either marker
        read(with_line(trackers.trc(), 12, row).replace("\t", " "))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (trackers.trc(), {"position": [3, 4, 5], "time": 2}),
        (trackers.trc().replace("\t", ","), {"position": ["X1", "Y1", "Z1"], "time": 2}),
        (trackers.ndi(strays=True), {"position": [11, 12, 13], "time": 4}),
    ],
)
def test_a_mapping_keeps_the_headers_units(read, text, columns):
    assert_is_the_motion(read(text, columns=columns), rotates=False)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (trackers.qualisys(), {"units": "cm"}, "says mm itself"),
        (motion.plus(), {"units": "cm"}, "says mm itself"),
        (trackers.vicon(), {"rate": 60}, "says 30 Hz itself"),
        (trackers.a_frame(), {"axes": "unity"}, "says openxr itself"),
        (motion.CLEAN, {"quaternion_order": "wxyz"}, "says xyzw itself"),
        (motion.CLEAN, {"columns": {"left_rotation": [5, 6, 7, 8]}}, "has no tool left"),
        (trackers.matrices(), {"columns": {"position": [1, 2, 3]}, "rate": 30}, "4x4 matrices, on 4 lines"),
        (table("Time,w,x,y,z", TIME, QUATERNION), {}, "no position.*w, x, y, z is a unit quaternion"),
        (trackers.qualisys().replace("FREQUENCY\t30", "FREQUENCY\t0"), {}, "Qualisys that is incomplete"),
        (trackers.trc()[:90], {}, "TRC that is incomplete"),
        (DEVICES, {}, "has no Trajectories"),
        (trackers.perk().replace(" />", ">", 9), {}, "not valid XML"),
        (trackers.perk().replace(' 1 "', '"'), {}, "line 3: .*16 numbers"),
        (trackers.nrrd().replace(b" 1\n", b"\n"), {}, "line 4: .*16 numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_contradiction_or_a_fault_is_named(read, content, options, message):
    with pytest.raises(surgsdk.Error, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    "options",
    [{"rate": 90}, {"angles": "yxz"}, {"angle_units": "radians"}],
    ids=lambda options: next(iter(options)),
)
def test_an_option_that_a_file_has_no_use_for_is_noted(read, options):
    (note,) = read(motion.CLEAN, **options).notes
    assert note.startswith(f"--{next(iter(options)).replace('_', '-')} was not used")


def test_eight_bare_columns_follow_the_given_quaternion_order(read):
    text = table("", TIME, POSITION, np.roll(QUATERNION, 1, 1), separator=" ")
    assert_is_the_motion(read(text, quaternion_order="wxyz"))


@pytest.mark.parametrize("lines", [3, 4])
def test_each_matrix_is_one_pose(read, lines):
    assert_is_the_motion(read(trackers.matrices(lines), rate=30))


def test_a_frame_has_its_own_axes_angles_and_clock(read):
    assert_is_both(read(trackers.a_frame()), True, ("left_poses", "right_poses"))


@pytest.mark.parametrize("order", ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "rotvec"])
def test_angles_follow_the_declared_order(read, order):
    if order == "rotvec":
        angles = TURN.as_rotvec(degrees=True)
    else:
        angles = TURN.as_euler(order.upper(), degrees=True)[:, [order.index(axis) for axis in "xyz"]]
    text = table("time,x_pos,y_pos,z_pos,x_rot,y_rot,z_rot", TIME, POSITION, angles)
    assert_is_the_motion(read(text, axes="openxr", angles=order))


def test_angles_that_a_vendor_does_not_explain_are_left_out_until_declared(read):
    trajectory = read(trackers.vicon_objects())
    assert_is_the_motion(trajectory, rotates=False)
    assert "--angles" in trajectory.notes[0]
    assert_is_the_motion(read(trackers.vicon_objects(), angles="rotvec"))


def test_a_numbered_rotation_is_no_tool(read):
    header = "time_stamp," + ",".join(
        f"{name}_{axis}" for name in ("pos0", "rot0", "pos1", "rot1") for axis in "xyz"
    )
    text = table(header, TIME, POSITION, TURN.as_euler("xyz"), SECOND, TURN.as_euler("xyz"))
    assert_is_both(read(text), False, ("pos0", "pos1"))
    assert_is_both(read(text, angles="zyx", angle_units="radians"), True, ("pos0", "pos1"))


def test_numbered_quaternions_go_to_their_tools(read):
    header = "Time,w2,x2,y2,z2,w1,x1,y1,z1,loc1_x,loc1_y,loc1_z,loc2_x,loc2_y,loc2_z"
    trajectory = read(table(header, TIME, QUATERNION, np.roll(QUATERNION, 1, 1), POSITION, SECOND))
    assert_is_both(trajectory, True, ("loc1", "loc2"))
    assert not trajectory.extras


def test_a_w_of_one_does_not_make_a_quaternion_of_a_small_position(read):
    trajectory = read(table("time,x,y,z,w", TIME, POSITION / 20, np.ones(60)))
    np.testing.assert_allclose(trajectory.position[:, 0], POSITION / 20)


def test_the_dvrks_other_frames_are_not_taken_for_ros_axes(read):
    position, _ = in_axes("ros")
    trajectory = read(motion.ros().replace("world", "PSM1_base"))
    assert trajectory.axes == "unknown"
    np.testing.assert_allclose(trajectory.position[:, 0], position)


@pytest.mark.parametrize("steps", [TIME, np.diff(TIME, prepend=0)], ids=["running", "true steps"])
def test_a_delta_time_serves_where_there_is_no_other(read, steps):
    assert_is_the_motion(read(table("delta_time_ms,x,y,z", steps * 1000, POSITION)), rotates=False)


@pytest.mark.parametrize(
    ("clocks", "seconds"),
    [
        (["11:13:59", "11:14:0", "11:14:1", "11:14:2"], [0, 1, 2, 3]),
        ([f"01/15/2024 9:5:{rest}" for rest in ("9:980", "10:0", "10:20", "10:100")], [0, 0.02, 0.04, 0.12]),
    ],
)
def test_a_clock_needs_no_leading_zeros(save, clocks, seconds):
    path = save("time,x,y,z\n" + "".join(f"{clock},1,1,1.0{i}3\n" for i, clock in enumerate(clocks)))
    time = surgsdk.read(path).time
    np.testing.assert_allclose(time - time[0], seconds, atol=1e-6)
    assert "--time-units" not in run("check", path).stdout


def test_a_pose_that_freezes_and_jumps_is_named_but_a_rest_is_not(read):
    held = np.arange(60)
    held[20:50] = 20
    (note,) = read(table("t,x,y,z", TIME, POSITION[held])).notes
    assert "repeats exactly for 0.97 s from 0.67 s, and then jumps" in note
    assert not read(table("t,x,y,z", TIME, POSITION[np.r_[:20, [20] * 30, 21:31]])).notes


def test_check_gives_rounded_positions_the_cause_that_score_gives(save, cuts):
    cut = cuts[0]
    path = save(
        table("# axes: openxr\n" + motion.NATIVE, cut.time, cut.position[:, 0].round(1), cut.rotation[:, 0])
    )
    assert (
        "problem: The positions of tool are rounded to 10 cm" in run("check", path, "--model", "cut").stdout
    )


@pytest.mark.parametrize(
    "content", [trackers.perk()[:-90], trackers.nrrd()[:-300], trackers.ndi()[:-80]], ids=range(3)
)
def test_a_crash_leaves_the_whole_frames(read, content):
    trajectory = read(content)
    assert len(trajectory) >= 59 and "cut off" in trajectory.notes[0]
    np.testing.assert_allclose(trajectory.position[:59, 0], POSITION[:59], atol=1e-6)
