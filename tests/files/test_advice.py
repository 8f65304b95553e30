"""Each message's advice is followed to the letter, and must give the motion that was written."""

import re
import shlex

import numpy as np
import pytest
from commands import run, succeed
from files import trackers
from files.motion import NATIVE, POSITION, QUATERNION, TIME, TURN, assert_is_the_motion, in_axes, rows, table

import surgsdk

UNITY = in_axes("unity")
ANGLES = "time,x,y,z,euler_x,euler_y,euler_z"
PHASES = "\n".join(
    ["time,x,y,z,object", *(f"{row},{'ab'[i > 30]}" for i, row in enumerate(rows(TIME, POSITION)))]
)
TIMECODE = "time,x,y,z\n" + "".join(
    f"9:30:{i // 30}:{i % 30},{row}\n" for i, row in enumerate(rows(POSITION))
)
# A file, and for each message in turn, a pattern for the advice that suits what its author knows.
CASES = {
    "millimetres": (table("t,x,y,z", TIME, POSITION * 1000), r"(--units \w+) if it moved across 12"),
    "centimetres": (table("t,x,y,z", TIME, POSITION * 100), r"(--units \w+) if it moved across 12"),
    **{
        unit: (table("t,x,y,z", TIME * scale, POSITION), r"(--time-units \w+) if it ran at 30 Hz")
        for unit, scale in {"ms": 1e3, "us": 1e6, "ticks": 1e7, "ns": 1e9, "days": 1 / 86400}.items()
    },
    "frames": (table("time,x,y,z", np.arange(60), POSITION), r"counts frames, give (--column \S+ --rate HZ)"),
    "no times": (table("x,y,z", POSITION), r"(--rate)"),
    "rounded times": (table("time,x,y,z", np.floor(TIME), POSITION), r"(--column \S+) with (--rate)"),
    "timecode": (TIMECODE, r"Give (--rate)"),
    "Godot": (
        table(ANGLES, TIME, POSITION, TURN.as_euler("YXZ", degrees=True)[:, [1, 0, 2]]),
        r"(--angles): (\w+) for Godot",
    ),
    "three.js": (
        table(ANGLES, TIME, POSITION, TURN.as_euler("XYZ")),
        r"(--angle-units) degrees or (radians).*(--angles):.* (\w+) for three.js",
    ),
    "yaw, pitch and roll": (
        table("t,x,y,z,yaw,pitch,roll", TIME, POSITION, TURN.as_euler("ZYX", degrees=True)),
        r"(--angles):.* (\w+) for yaw, pitch and roll",
    ),
    "rotation vector": (
        table(ANGLES, TIME, POSITION, TURN.as_rotvec(degrees=True)),
        r"(--angles):.* (\w+) for a rotation vector",
    ),
    "Unity": (
        table(ANGLES, TIME, UNITY[0], UNITY[1].as_euler("zxy", degrees=True)[:, [1, 2, 0]]),
        r"Only if Unity.*(--axes unity)",
    ),
    "W first": (
        table("t,x,y,z,q0,q1,q2,q3", TIME, POSITION, np.roll(QUATERNION, 1, 1)),
        r"(--quaternion-order) xyzw or (wxyz)",
    ),
    "rounded rotations": (table(NATIVE, TIME, POSITION, QUATERNION.round(1)), r"(--column ignore=[\w,]+)"),
    "status codes": (table("t,x,y,z,status", TIME, POSITION, TIME > 1), r"(--column) .* (ignore=\w+)"),
    "phases": (PHASES + "\n", r"(--column \S+) if they are one path"),
    "matrices": (trackers.matrices(), r"(--rate)"),
}
TURNED = ("Godot", "three.js", "yaw, pitch and roll", "rotation vector", "Unity", "W first", "matrices")


@pytest.mark.parametrize("name", CASES)
def test_following_the_advice_gives_the_motion(save, tmp_path, name):
    text, pattern = CASES[name]
    path = save(text)
    advice = re.search(pattern, run("check", path).stdout)
    options = shlex.split(re.sub("--rate( HZ)?", "--rate 30", " ".join(advice.groups())))
    assert "warning" not in succeed("check", path, *options).partition("Checked")[0]
    succeed("convert", path, *options, "-o", tmp_path / "out.csv")
    assert_is_the_motion(surgsdk.read(tmp_path / "out.csv"), rotates=name in TURNED)


def test_both_units_are_named_where_both_fit(save):
    advice = run("check", save(table("t,x,y,z", TIME * 1e6, POSITION * 200))).stdout
    assert all(f"units {unit} " in advice for unit in ("mm", "cm", "us", "ticks"))


def test_units_that_a_file_declares_get_no_advice(save):
    assert "--units" not in run("check", save(trackers.trc("mm", 1000))).stdout
