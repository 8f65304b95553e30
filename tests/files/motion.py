"""One known motion, and writers that lay it out as other programs do."""

import numpy as np
from scipy.spatial.transform import Rotation

import surgsdk

NATIVE = "time,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z,rot_w"
TIME = np.arange(60) / 30
POSITION = np.column_stack([0.2 + 0.05 * TIME, 1 + 0.01 * np.sin(3 * TIME), -0.4 + 0.02 * TIME**2]).round(6)
TURN = Rotation.from_rotvec(np.column_stack([0.3 + 0.2 * TIME, -2.5 + 2 * TIME, 0.6 * np.cos(TIME)]))
QUATERNION = TURN.as_quat().round(7)

# Each row is one of the engine's axes, in OpenXR's: X right, Y up, Z back.
BASES = {
    "openxr": np.eye(3),
    "unity": np.array([[1, 0, 0], [0, 1, 0], [0, 0, -1]]),
    "unreal": np.array([[0, 0, -1], [1, 0, 0], [0, 1, 0]]),
    "dvrk": np.array([[-1, 0, 0], [0, 1, 0], [0, 0, -1]]),
    "ros": np.array([[0, 0, -1], [-1, 0, 0], [0, 1, 0]]),
}


def in_axes(axes, position=POSITION, turn=TURN):
    """The same motion as that engine sees it, worked out on matrices."""
    basis = BASES[axes]
    scale = 100 if axes == "unreal" else 1
    return position @ basis.T * scale, Rotation.from_matrix(basis @ turn.as_matrix() @ basis.T)


def rows(*columns, separator=","):
    return [separator.join(f"{value:.15g}" for value in row) for row in np.column_stack(columns)]


def table(header, *columns, separator=","):
    return "\n".join([header, *rows(*columns, separator=separator)]).lstrip("\n") + "\n"


CLEAN = table(NATIVE, TIME, POSITION, QUATERNION)


def with_line(text, number, line):
    lines = text.split("\n")
    lines[number - 1] = line
    return "\n".join(lines)


def assert_is_the_motion(trajectory, tool=0, rotates=True, frames=60):
    assert isinstance(trajectory, surgsdk.Trajectory)
    np.testing.assert_allclose(trajectory.time - trajectory.time[0], TIME[:frames], atol=2e-6)
    np.testing.assert_allclose(trajectory.position[:, tool], POSITION[:frames], atol=1e-6)
    assert trajectory.valid[:, tool].all()
    assert trajectory.has_rotation(tool) == rotates
    if rotates:
        assert (
            Rotation.from_quat(trajectory.rotation[:, tool]) * TURN[:frames].inv()
        ).magnitude().max() < 1e-5


def jigsaws():
    """The motion is the third arm's; the others are offset from it."""
    matrix, unused = TURN.as_matrix().reshape(-1, 9), np.full((60, 6), 7.0)
    arms = [np.column_stack([POSITION + arm - 2, matrix, unused, TIME * arm]) for arm in range(4)]
    return "".join("".join(f"{value:14.7f}" for value in row) + "\r\n" for row in np.hstack(arms))


def plus(lost=()):
    """A stylus, and a reference that drifts, both as the tracker sees them, in millimetres."""
    lines = ["ObjectType = Image", "NDims = 3", "DimSize = 1 1 60"]
    for i, time in enumerate(TIME):
        reference, stylus = np.eye(4), np.eye(4)
        reference[:3] = np.column_stack([Rotation.from_rotvec([0.1, time, 1]).as_matrix(), [90, i, -1500]])
        stylus[:3] = np.column_stack([TURN[i].as_matrix(), POSITION[i] * 1000])
        for name, matrix in (("Reference", reference), ("Stylus", reference @ stylus)):
            field, is_lost = f"Seq_Frame{i:04}_{name}ToTrackerTransform", (name, i) in lost
            lines.append(
                f"{field} = {rows(*(np.eye(4) if is_lost else matrix).reshape(16, 1), separator=' ')[0]} "
            )
            lines.append(f"{field}Status = {'MISSING' if is_lost else 'OK'}")
        lines += [f"Seq_Frame{i:04}_Timestamp = {196 + time}", f"Seq_Frame{i:04}_ImageStatus = INVALID"]
    return "\n".join([*lines, "ElementDataFile = LOCAL\n"]).encode() + bytes(range(256))


def motive(units="Millimeters", scale=1000):
    kinds = ["Rotation"] * 4 + ["Position"] * 3 + ["Mean Marker Error"] + ["Position"] * 3
    header = [
        f"Format Version,1.23,Take Name,Cut,Rotation Type,Quaternion,Length Units,{units},Coordinate Space,Global",
        "",
        ",".join(["", "Type", *["Rigid Body"] * 8, *["Marker"] * 3]),
        ",".join(["", "Name", *["Scalpel"] * 8, *["Unlabeled 1"] * 3]),
        ",".join(["", "ID", *['"1F"'] * 8, *["2A"] * 3]),
        ",".join(["", "", *kinds]),
        "Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,,X,Y,Z",
    ]
    return table("\n".join(header), np.arange(60), TIME, QUATERNION, POSITION * scale, TIME * 0, POSITION + 5)


def unity_frames():
    position, turn = in_axes("unity")
    return [
        {
            "time": t,
            "position": dict(zip("xyz", p, strict=True)),
            "rotation": dict(zip("xyzw", q, strict=True)),
        }
        for t, p, q in zip(TIME.tolist(), position.tolist(), turn.as_quat().tolist(), strict=True)
    ]


def ros(pose="field.pose.", stamped=True):
    position, turn = in_axes("ros")
    names = [f"{pose}position.{axis}" for axis in "xyz"] + [f"{pose}orientation.{part}" for part in "xyzw"]
    lines = [",".join(["%time,field.header.seq,field.header.stamp,field.header.frame_id", *names])]
    for i, row in enumerate(rows(position, turn.as_quat())):
        stamp = 1_700_000_000_000_000_000 + round(TIME[i] * 1e9)
        lines.append(f"{stamp + stamped * (i % 3) * 9_000_000},{i},{stamp * stamped},world,{row}")
    return "\n".join(lines) + "\n"
