"""Tools that take turns in a file are read together, each on its own clock, and never as one path."""

import numpy as np
import pytest
from files.motion import NATIVE, POSITION, QUATERNION, TIME, assert_is_the_motion, rows, table
from files.trackers import SECOND

import surgsdk


def in_turn(*tools, header="hand,time,x,y,z"):
    """Each tool is its label, its times and its poses."""
    lines = [
        (t, f"{label},{row}")
        for label, time, poses in tools
        for t, row in zip(time, rows(time, poses), strict=True)
    ]
    return "\n".join([header, *(line for _, line in sorted(lines, key=lambda line: line[0]))]).lstrip() + "\n"


def length(position):
    return np.linalg.norm(np.diff(position, axis=0), axis=1).sum()


@pytest.mark.parametrize("options", [{}, {"tools": ["left", "right"]}])
@pytest.mark.parametrize("label", ["hand", "device,hand", "whichever"])
def test_tools_with_the_same_times_share_their_frames(read, label, options):
    same = "Controller," * ("," in label)
    text = in_turn(
        (f"{same}Left", TIME, POSITION), (f"{same}Right", TIME, SECOND), header=f"{label},time,x,y,z"
    )
    trajectory = read(text, **options)
    assert_is_the_motion(trajectory, rotates=False)
    assert trajectory.tools == ("left", "right")
    np.testing.assert_allclose(trajectory.position[:, 1], SECOND)


@pytest.mark.parametrize("labels", [("tracker_1", "tracker_2"), ("1", "2")])
@pytest.mark.parametrize("every", [1, 3])
def test_each_tool_keeps_its_own_times_and_path(read, labels, every):
    late = TIME[::every] + 0.008
    text = in_turn((labels[0], TIME, POSITION), (labels[1], late, SECOND[::every]), header="")
    trajectory = read(text, columns={"time": 2, "position": [3, 4, 5]})
    assert trajectory.tools == labels and trajectory.valid.all()
    for tool, (time, position) in enumerate([(TIME, POSITION), (late, SECOND[::every])]):
        own = np.searchsorted(trajectory.time, time - 1e-9)
        np.testing.assert_allclose(trajectory.position[own, tool], position)
        assert length(trajectory.position[:, tool]) == pytest.approx(length(position))


def test_a_tool_that_is_silent_or_lost_is_not_made_up(read):
    heard, position = np.r_[:20, 40:60], POSITION.copy()
    position[50] = 0
    trajectory = read(in_turn(("a", TIME, position), ("b", TIME[heard] + 0.01, SECOND[heard])))
    lost = [trajectory.time[~valid] for valid in trajectory.valid.T]
    np.testing.assert_allclose(lost[0], [TIME[49] + 0.01, TIME[50], TIME[50] + 0.01])
    np.testing.assert_allclose(lost[1], TIME[20:41])


def test_tools_may_fill_their_own_columns_in_turn(read):
    lines = [f"{t},{a},,,\n{t},,,,{b}" for t, a, b in zip(TIME, rows(POSITION), rows(SECOND), strict=True)]
    trajectory = read("\n".join(["time,a_x,a_y,a_z,b_x,b_y,b_z", *lines]))
    assert_is_the_motion(trajectory, rotates=False)
    np.testing.assert_allclose(trajectory.position[:, 1], SECOND)


def test_each_tool_has_its_own_channels_and_may_be_the_reference(read):
    still = np.tile([1, 2, 3, 0, 0, 0, 1, 9], (60, 1))
    moving = np.column_stack([POSITION + still[:, :3], QUATERNION, TIME])
    text = in_turn(("bed", TIME + 0.01, still), ("tip", TIME, moving), header=f"tool,{NATIVE},grip")
    trajectory = read(text, relative_to="bed")
    assert (trajectory.tools, list(trajectory.extras)) == (("tip",), ["tip_grip"])
    np.testing.assert_allclose(trajectory.position[::2, 0], POSITION, atol=1e-9)
    np.testing.assert_allclose(trajectory.extras["tip_grip"][::2], TIME)


def test_tools_that_nothing_tells_apart_are_an_error(read):
    with pytest.raises(surgsdk.Error, match="as if 2 tools took turns"):
        read(table("time,x,y,z", TIME.repeat(2), np.stack([POSITION, SECOND], 1).reshape(-1, 3)))


@pytest.mark.parametrize("seed", range(5))
def test_tools_that_report_at_random_are_told_apart_too(read, seed):
    times = np.sort(np.random.default_rng(seed).uniform(0, 2, (2, 60)))
    text = in_turn(("a", times[0], POSITION), ("b", times[1], SECOND + 0.2), header="source,time,x,y,z")
    assert sorted(read(text).tools) == ["a", "b"]


def test_a_flickering_column_does_not_split_one_path(read):
    assert_is_the_motion(read(table("time,x,y,z,parity", TIME, POSITION, np.arange(60) % 2)), rotates=False)


def test_clocks_with_different_zeros_are_an_error(read):
    text = in_turn(("a", TIME, POSITION), ("b", TIME + 1.7e9, SECOND))
    with pytest.raises(surgsdk.Error, match=r"clocks that are 1\.7e\+09 s apart"):
        read(text, tools=["a", "b"])


def test_another_tools_clock_does_not_move_a_score(read, cuts):
    scorer = surgsdk.Scorer.load("cut")
    for cut in cuts:
        poses = np.hstack([cut.position[:, 0], cut.rotation[:, 0]])
        text = in_turn(
            ("tool", cut.time, poses), ("head", cut.time[::2] + 0.004, poses[::2]), header=f"tool,{NATIVE}"
        )
        alone = scorer.score(read(text, axes="openxr", tools="tool"))
        assert scorer.score(read(text, axes="openxr")).score == alone.score


def test_a_row_of_totals_is_no_tool(read):
    with pytest.raises(surgsdk.Error, match="line 122: is the only row of total"):
        read(in_turn(("a", TIME, POSITION), ("b", TIME, SECOND)) + "Total,118,1,2,3\n")
