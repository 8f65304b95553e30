"""The metrics against a target, on motion whose answers are known, and targets that make no sense."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import surgsdk
from surgsdk import Error, Target, Trajectory

UP = [0, 1, 0]
LINE = Target([[0, 0, 0], [0.1, 0, 0]], UP)
TIME = np.linspace(0, 4, 361)
SHARE = (1 - np.cos(np.pi * TIME / 4)) / 2


def stroke(start=0.0, end=0.1, depth=0.0, right=0.0, degrees=(0, 0, 0)):
    position = np.column_stack([start + (end - start) * SHARE, 0 * SHARE - depth, 0 * SHARE + right])
    return Trajectory(
        TIME, position, [Rotation.from_euler("XYZ", degrees, degrees=True).as_quat()] * len(TIME)
    )


def against(trajectory, target=LINE):
    return surgsdk.metrics(trajectory, target=target)["tool"]


@pytest.mark.parametrize(
    ("motion", "expected"),
    [
        ({}, {"distance": 0, "depth": 0, "coverage": 1, "overshoot": 0, "direction": 1, "contact_time": 4}),
        ({"right": -0.004, "depth": 0.003}, {"distance": 0.004, "max_distance": 0.004, "max_depth": 0.003}),
        ({"start": 0.02, "end": 0.13}, {"coverage": 0.8, "overshoot": 0.03}),
        ({"start": -0.01, "end": 0.05}, {"coverage": 0.5, "overshoot": 0.01}),
        ({"start": 0.1, "end": 0.0}, {"coverage": 1, "direction": -1}),
        ({"right": 0.05}, {"distance": 0.05, "coverage": 0}),
        ({"depth": -0.2}, {"depth": -0.2, "coverage": 0, "contact_time": 0}),
        ({"degrees": (0, 0, 40)}, {"blade_angle": np.radians(40), "lean": 0}),
        ({"degrees": (-25, 0, 0)}, {"blade_angle": np.radians(25), "lean": np.radians(25)}),
        ({"degrees": (180, 0, 30)}, {"blade_angle": np.radians(150)}),
    ],
)
def test_a_straight_stroke_measures_as_it_was_made(motion, expected):
    found = against(stroke(**motion))
    assert {name: found[name] for name in expected} == approx(expected, abs=3e-4, rel=2e-3)


@pytest.mark.parametrize("points", [60, 10_000])
@pytest.mark.parametrize("radians", [2.0, 2 * np.pi])
def test_an_arc_beside_a_curved_or_closed_line_is_as_far_as_their_radii_differ(points, radians):
    def circle(angles, radius):
        return radius * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])

    target = Target(circle(np.linspace(0, radians, points), 0.03), UP)
    found = against(Trajectory(TIME, circle(0.75 * radians * SHARE, 0.032)), target)
    assert found["distance"] == approx(0.002, abs=1e-4)
    assert (found["coverage"], found["direction"], found["overshoot"]) == approx((0.75, 1, 0), abs=0.003)
    assert "lean" not in found


def test_depth_follows_a_normal_for_each_point():
    def dome(angles):
        return np.column_stack([np.sin(angles), np.cos(angles), 0 * angles])

    normals = dome(np.linspace(-1, 1, 80))
    found = against(Trajectory(TIME, 0.047 * dome(2 * SHARE - 1)), Target(0.05 * normals, normals))
    assert (found["depth"], found["distance"]) == approx((0.003, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("axes", "convert"),
    [
        ("unity", lambda v: v * [1, 1, -1]),
        ("unreal", lambda v: 100 * v[..., [2, 0, 1]] * [-1, 1, 1]),
        ("ros", lambda v: v[..., [2, 0, 1]] * [-1, -1, 1]),
    ],
)
def test_a_streams_target_is_in_the_streams_axes_and_units(axes, convert):
    shift = np.array([0.3, 1.1, -0.5])
    target = Target(convert(LINE.path + shift), convert(np.array(UP)), axes=axes)
    stream = surgsdk.Scorer.load("cut").stream(axes=axes, target=target)
    for time, position in zip(TIME, stroke(end=0.07, depth=0.003, right=0.002).position, strict=True):
        stream.push(time, convert(position + shift), [0, 0, 0, 1])
    found = stream.target_metrics()
    assert [found[name] for name in ("coverage", "depth", "distance", "blade_angle")] == approx(
        [0.7, 0.003, 0.002, 0], abs=1e-3
    )


def test_one_of_several_tools_follows_the_target_by_name():
    both = Trajectory(
        TIME, np.hstack([stroke(right=0.05).position, stroke().position]), tools=["left", "right"]
    )
    found = surgsdk.metrics(both, target=Target(LINE.path, UP, "right"))
    assert found["right"]["coverage"] == approx(1, abs=0.01)
    assert "coverage" not in found["left"]
    with pytest.raises(Error, match="names no tool"):
        surgsdk.metrics(both, target=LINE)


@pytest.mark.parametrize(
    ("path", "normal", "message"),
    [
        ([[0, 0, 0]], UP, "two or more different points"),
        ([[1, 2, 3]] * 5, UP, "two or more different points"),
        ([[0, 0, 0], [np.nan, 0, 0]], UP, "not a number"),
        (LINE.path, [0, np.inf, 0], "not a number"),
        (LINE.path, [0, 0, 0], "cannot be zero"),
        (LINE.path, [1, 0, 0], "along the line"),
        (LINE.path, [UP] * 3, "one for each point"),
        (LINE.path * 1000, UP, "units"),
        (LINE.path * 100, UP, "units"),
        (LINE.path / 1000, UP, "units"),
        ([[0, 0], [1, 1]], UP, "x, y and z"),
        ("line.csv", UP, "numbers"),
        (np.linspace(0, [0.1, 0, 0], 100_001), UP, "limit is 100,000"),
    ],
)
def test_a_target_that_makes_no_sense_says_why(path, normal, message):
    with pytest.raises(Error, match=message):
        Target(path, normal)
