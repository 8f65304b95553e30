"""Classical metrics against paths whose values are known in closed form."""

import json

import numpy as np
import pytest
from commands import run
from samples import cut

import surgsdk
from surgsdk.formats import write_csv
from surgsdk.simulate import Faults, Style, simulate_cut

TIME = np.arange(401) / 100
X = np.array([1.0, 0, 0])


def reach(start, seconds):
    """A minimum-jerk movement of one metre."""
    phase = np.clip((TIME - start) / seconds, 0, 1)[:, None]
    return X * phase**3 * (10 - 15 * phase + 6 * phase**2)


def measure(position, rotation=None):
    return surgsdk.metrics(surgsdk.Trajectory(TIME, position + 1, rotation))["tool"]


def test_a_minimum_jerk_reach():
    found = measure(0.2 * reach(0, 4))
    assert found["time"] == pytest.approx(4)
    assert found["path_length"] == pytest.approx(0.2, rel=1e-3)
    assert found["mean_speed"] == pytest.approx(0.05, rel=1e-3)
    assert found["peak_speed"] == pytest.approx(1.875 * 0.05, rel=1e-3)
    assert found["movements"] == 1
    assert found["straightness"] == pytest.approx(1, abs=1e-3)
    assert found["log_jerk"] == pytest.approx(-np.log(720 / 1.875**2), abs=0.1)
    assert "angular_path" not in found
    assert "coordination" not in found


def test_half_a_circle_while_turning_with_it():
    angle = np.pi * TIME / 4
    position = 0.1 * np.c_[np.cos(angle), np.sin(angle), 0 * angle]
    found = measure(position, np.c_[0 * angle, 0 * angle, np.sin(angle / 2), np.cos(angle / 2)])
    assert found["path_length"] == pytest.approx(0.1 * np.pi, rel=1e-3)
    assert found["angular_path"] == pytest.approx(np.pi, rel=1e-3)
    assert found["straightness"] == pytest.approx(2 / np.pi, rel=1e-3)
    assert found["idle_time"] == 0


def test_two_reaches_with_a_rest_between_are_less_smooth_than_one():
    one, two = measure(2 * reach(0, 4)), measure(reach(0, 1) + reach(3, 1))
    assert two["movements"] == 2
    assert two["idle_time"] == pytest.approx(2, abs=0.1)
    assert two["sparc"] < one["sparc"] - 1
    assert two["log_jerk"] < one["log_jerk"] - 1


def test_the_published_gaussian_profile_keeps_its_smoothness_through_the_filter():
    time = np.arange(-1, 1.001, 0.01)
    distance = np.r_[0, np.cumsum(np.exp(-5 * time[:-1] ** 2))] / 100
    found = surgsdk.metrics(surgsdk.Trajectory(time, 1 + distance[:, None] * X))["tool"]
    assert found["sparc"] == pytest.approx(-1.41403, abs=0.01)
    assert found["log_jerk"] == pytest.approx(-5.81636, abs=0.1)


def test_a_tool_at_rest_has_finite_metrics():
    found = measure(np.zeros((len(TIME), 3)))
    assert found.pop("time") == found.pop("idle_time") == pytest.approx(4)
    assert list(found.values()) == pytest.approx([0] * len(found), abs=1e-6)


@pytest.mark.parametrize(("delay", "low", "high"), [(0, 0.999, 1), (2, -1, -0.5)])
def test_hands_are_coordinated_when_they_move_together(delay, low, high):
    position = 1 + np.stack([reach(0, 2), reach(0, 4), -0.5 * reach(delay, 2)], 1)
    found = surgsdk.metrics(surgsdk.Trajectory(TIME, position, tools=["left_hand", "head", "right_hand"]))
    assert low <= found["left_hand"]["coordination"] == found["right_hand"]["coordination"] <= high
    assert "coordination" not in found["head"]


def test_the_frame_rate_hardly_changes_them():
    cuts = (simulate_cut(Faults(drift=0.004, wobble=0.1), Style(pace=1.5), 3, rate) for rate in (72, 120))
    slow, fast = (surgsdk.metrics(each.trajectory)["tool"] for each in cuts)
    assert slow == pytest.approx(fast, rel=0.03, abs=0.05)


def test_the_command_measures_each_file_and_names_the_bad_one(tmp_path):
    write_csv(cut(), tmp_path / "good.csv")
    done = run("metrics", tmp_path / "bad.csv", tmp_path / "good.csv", "--format", "json", "-j", 1)
    assert done.exit_code == 1
    assert "bad.csv" in done.stderr
    assert json.loads(done.stdout)[0]["path_length"] == surgsdk.metrics(cut())["tool"]["path_length"]


@pytest.mark.parametrize(("step", "length"), [(1, 0.09), (0.5, 0.09), (0.05, 10)])
def test_a_trajectory_is_in_seconds_and_metres_however_slow_or_large(step, length):
    time, x = np.arange(10) * step, np.linspace(0, length, 10)
    columns = {"time": time, "x": x, "y": 0 * x, "z": 0 * x}
    for line in (surgsdk.Trajectory(time, np.outer(x, [1, 0, 0])), surgsdk.read(columns, time_units="s")):
        found = surgsdk.metrics(line)["tool"]
        assert (found["time"], found["path_length"]) == pytest.approx((9 * step, length), rel=0.01)
    with pytest.raises(surgsdk.Error, match="probably in"):
        surgsdk.metrics(columns)
