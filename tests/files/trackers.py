"""The known motion as trackers and robots write it. A second tool, where there is one, is OFFSET from the first."""

import io
import json

import numpy as np
from files.motion import POSITION, QUATERNION, TIME, TURN, in_axes, rows, table

OFFSET = np.array([0.06, -0.02, 0.1])
SECOND = POSITION + OFFSET
FRAMES = np.arange(1, 61)
MARKERS = np.hstack([POSITION, SECOND]) * 1000


def transforms(position=POSITION, scale=1000):
    matrices = np.tile(np.eye(4), (60, 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = TURN.as_matrix(), position * scale
    return matrices


def ndi(lost=(), strays=False):
    block = ",Frame,Time [sec],Face,State,Q0,Qx,Qy,Qz,Tx,Ty,Tz,Error,Markers,State,Tx,Ty,Tz"
    ports = {"Port 0x01: Tip  s/n:3A01": POSITION, "Port 0x02: Grip  s/n:3A02": SECOND}
    lines = ["Tools," + ",".join(port + block for port in [*ports, *["Passive Strays"] * strays])]
    for i, time in enumerate(TIME):
        cells = ["2"]
        for port, position in ports.items():
            pose = "OK," + rows([np.roll(QUATERNION[i], 1)], [position[i] * 1000])[0]
            if position is POSITION and i in lost:
                pose = "Too Few Markers" + ",-3.697314E28" * 7
            cells.append(f"{port},{700 + 2 * i},{500 + time},1,{pose},0.2,1,Off Angle,1,2,3")
        stray = f",Passive Strays,{700 + 2 * i},{500 + time},1,OK,1,0,0,0,0,0,0,0,{i % 3}" + ",OK,1,2,3" * (
            i % 3
        )
        lines.append(",".join(cells) + stray * strays)
    return "\n".join(lines) + "\n"


def vicon():
    header = (
        "Trajectories\n30\n,,Kit:tip,,,Kit:grip,,,*3,,\nFrame,Sub Frame" + ",X,Y,Z" * 3 + "\n," + ",mm" * 9
    )
    return table(header, FRAMES, 0 * FRAMES, MARKERS, POSITION)


def vicon_objects():
    header = (
        "Objects\n30\n,,Global Angle tip:tip,,,,,\nFrame,Sub Frame,RX,RY,RZ,TX,TY,TZ\n,,rad,rad,rad,mm,mm,mm"
    )
    return table(header, FRAMES, 0 * FRAMES, TURN.as_rotvec(), POSITION * 1000)


def qualisys(kind="3D", named=True, timed=True):
    head = [
        "NO_OF_FRAMES\t60",
        "NO_OF_CAMERAS\t6",
        "FREQUENCY\t30",
        "TIME_STAMP\t2024-01-01, 09:00:00\t100.0",
    ]
    head += [f"DATA_INCLUDED\t{kind}", f"{'MARKER' if kind == '3D' else 'BODY'}_NAMES\ttip\tgrip"]
    parts, turn = ["X", "Y", "Z"], np.empty((60, 0))
    if kind == "6D":
        parts += ["Roll", "Pitch", "Yaw", "Residual", *(f"Rot[{i}]" for i in range(9)), ""]
        turn = np.column_stack([np.ones((60, 4)), TURN.as_matrix().swapaxes(1, 2).reshape(60, 9)])
    names = [f"{tool} {part}" * bool(part) for tool in ("tip", "grip") for part in parts]
    head += ["\t".join(["Frame", "Time"] * timed + names)] * named
    end = "\t" * (kind == "6D")
    blocks = [[row + end for row in rows(p * 1000, turn, separator="\t")] for p in (POSITION, SECOND)]
    lines = zip(*[rows(FRAMES, TIME, separator="\t")] * timed, *blocks, strict=True)
    return "\n".join([*head, *map("\t".join, lines)]) + "\n"


def trc(units="mm", scale=1):
    header = (
        "PathFileType\t4\t(X/Y/Z)\ttrial.trc\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n"
        f"30\t30\t60\t2\t{units}\nFrame#\tTime\ttip\t\t\tgrip\t\t\n\t\tX1\tY1\tZ1\tX2\tY2\tZ2\n"
    )
    return table(header, FRAMES, TIME, MARKERS * scale, separator="\t")


def optotrak():
    names = "\t".join(f"{tool} {axis}" for tool in ("Tip", "Grip") for axis in "xyz")
    header = f"Number of frames: 60\nFrequency: 30\nUnits: mm\n\nFrame\t{names}"
    return table(header, FRAMES, MARKERS, separator="\t")


def nrrd():
    lines = ["NRRD0004", "dimension: 3", "encoding: gz"]
    for i, matrix in enumerate(rows(transforms().reshape(60, 16), separator=" ")):
        field = f"Seq_Frame{i:04}_TipToTrackerTransform"
        lines += [f"{field}:={matrix}", f"{field}Status:=OK", f"Seq_Frame{i:04}_Timestamp:={10 + TIME[i]}"]
    return "\n".join(lines).encode() + b"\n\n" + bytes(range(256))


def perk():
    lines = [
        "<TransformRecorderLog>",
        '<log TimeStampSec="3" TimeStampNSec="0" type="message" message="go" />',
    ]
    for i, time in enumerate(TIME):
        for name, position in (("TipToRas", POSITION), ("GripToRas", SECOND)):
            matrix = rows(transforms(position)[i].reshape(1, 16), separator=" ")[0]
            stamp = f'TimeStampSec="{3 + int(time)}" TimeStampNSec="{round(time % 1 * 1e9)}"'
            lines.append(f'<log {stamp} type="transform" DeviceName="{name}" transform="{matrix} " />')
    return "\n".join([*lines, "</TransformRecorderLog>\n"])


def unreal(vector="X={} Y={} Z={}", rotator="P={} Y={} R={}"):
    position, turn = in_axes("unreal")
    angles = (turn.as_euler("xyz", degrees=True) * [-1, -1, 1])[:, [1, 2, 0]]
    lines = [
        f"{t},{vector.format(*p)},{rotator.format(*a)}"
        for t, p, a in zip(TIME, position, angles, strict=True)
    ]
    return "\n".join(["Time,Location,Rotation", *lines]) + "\n"


def ros2_csv(frames="world", axes="ros", header=(), rest=0):
    position, turn = in_axes(axes)
    poses = np.hstack([position, turn.as_quat(), np.zeros((60, rest))]).tolist()
    lines = [
        f"{1_700_000_000 + int(t)},{round(t % 1 * 1e9)},{frames}," + ",".join(map(repr, pose))
        for t, pose in zip(TIME, poses, strict=True)
    ]
    return "\n".join([*header, *lines]) + "\n"


def a_frame():
    def poses(position):
        angles = TURN.as_euler("YXZ", degrees=True)[:, [1, 0, 2]]
        return [
            {
                "position": dict(zip("xyz", p, strict=True)),
                "rotation": dict(zip("xyz", a, strict=True)),
                "timestamp": t,
            }
            for p, a, t in zip(position.tolist(), angles.tolist(), (5000 + 1000 * TIME).tolist(), strict=True)
        ]

    return json.dumps({"left": {"poses": poses(POSITION), "events": []}, "right": {"poses": poses(SECOND)}})


def plot_juggler():
    names = [f"/tip/position/{axis}" for axis in "xyz"] + [f"/tip/orientation/{part}" for part in "xyzw"]
    lines = [",".join(["__time", "/joy/axes[0]", *names])]
    for time, pose in zip(TIME, rows(POSITION, QUATERNION), strict=True):
        lines += [f"{time},,{pose}", f"{time + 0.007},0.5" + "," * 7]
    return "\n".join(lines) + "\n"


def matrices(lines=4):
    return "\n".join(table("", matrix[:lines], separator=" ") for matrix in transforms(scale=1))


def c3d(lost=()):
    import c3d

    writer = c3d.Writer(point_rate=30, analog_rate=0, point_units="mm  ")
    points = np.zeros((60, 2, 5), np.float32)
    points[..., :3] = MARKERS.reshape(60, 2, 3)
    points[list(lost), 0, 3:] = -1
    writer.set_point_labels(["Kit:tip", "Kit:grip"])
    for frame in points:
        writer.add_frames([(frame, np.empty((0, 0)))])
    writer.write(file := io.BytesIO())
    return file.getvalue()


def parquet(**columns):
    import pyarrow
    from pyarrow import parquet

    columns = columns or {"time": TIME, "position": POSITION.tolist(), "note": ["a"] * 60} | {
        "rotation": [dict(zip("xyzw", q, strict=True)) for q in QUATERNION.tolist()]
    }
    parquet.write_table(pyarrow.table(columns), file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def bag(path, frame="world", axes="ros", packed=False, filler=0):
    """A topic of stamped poses and a frame of /tf, which arrive late and unevenly. Gives the path to read."""
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    is_first = path.suffix == ".bag"
    store = get_typestore(Stores.EMPTY)
    store.register(get_typestore(Stores.ROS1_NOETIC if is_first else Stores.LATEST).fielddefs)
    store.register(
        get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage")
    )
    if is_first:
        writer = rosbag1.Writer(path)
        if packed:
            writer.set_compression(writer.CompressionFormat.BZ2)
    else:
        plugin = rosbag2.StoragePlugin.MCAP if path.suffix == ".mcap" else rosbag2.StoragePlugin.SQLITE3
        writer = rosbag2.Writer(path.with_suffix(""), version=9, storage_plugin=plugin)
        if packed:
            writer.set_compression(rosbag2.CompressionMode.STORAGE, rosbag2.CompressionFormat.ZSTD)

    def make(name, *fields):
        return store.types[name.replace("/", "/msg/") if "/" in name else f"geometry_msgs/msg/{name}"](
            *fields
        )

    (position, turn), second = in_axes(axes), in_axes(axes, SECOND)[0]
    serialize = store.serialize_ros1 if is_first else store.serialize_cdr
    kinds = {"/tip/pose": "geometry_msgs/msg/PoseStamped", "/tf": "tf2_msgs/msg/TFMessage"}
    with writer:
        topics = [writer.add_connection(topic, kind, typestore=store) for topic, kind in kinds.items()]
        for i, time in enumerate(TIME):
            stamp = make("builtin_interfaces/Time", 1_700_000_000 + int(time), round(time % 1 * 1e9))
            header = make("std_msgs/Header", *[i] * is_first, stamp, frame)
            rotation = make("Quaternion", *turn[i].as_quat())
            pose = make("PoseStamped", header, make("Pose", make("Point", *position[i]), rotation))
            moved = make(
                "TransformStamped", header, "grip", make("Transform", make("Vector3", *second[i]), rotation)
            )
            arrival = 1_700_000_000 * 10**9 + round(time * 1e9) + i % 3 * 9_000_000
            for topic, message in zip(topics, (pose, make("tf2_msgs/TFMessage", [moved])), strict=True):
                writer.write(
                    topic, arrival, bytes(serialize(message, topic.msgtype)) + bytes(filler * (i == 9))
                )
    return path if is_first else path.with_suffix("") / path.name
