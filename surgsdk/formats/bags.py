"""ROS 1 and ROS 2 bags, and MCAP. Each topic of poses, and each frame of /tf, is a tool."""

import math
import sys
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from surgsdk.errors import Error, needs_extra
from surgsdk.formats.cells import Words
from surgsdk.formats.layouts import POSITION, QUATERNION, Layout
from surgsdk.formats.limits import MAX_BYTES, too_large
from surgsdk.formats.others import read_by_library
from surgsdk.formats.source import BAGS
from surgsdk.formats.table import Table, check_size

_LAYOUT = Layout("ROS bag", axes="ros", units="m", time_units="ns", tools_in="rows")
_NAMES = ("time", "timestamp", *POSITION, *QUATERNION, "tool", "")  # the stamp, and when the message arrived
_POSES = ("Pose", "PoseStamped", "PoseWithCovarianceStamped", "Odometry", "Transform", "TransformStamped")
_KINDS = (*_POSES, "PointStamped", "TFMessage", "tfMessage")
_LARGEST_CHUNK = 128 << 20  # bytes, unpacked. Recorders write about one MiB, or one larger message.


def read_bag(path: str, start: bytes | None) -> Table:
    """`start` is of a file, and None for a ROS 2 bag's folder."""
    suffix = start and next(suffix for magic, suffix in BAGS.items() if start.startswith(magic))
    if suffix and Path(path).suffix != suffix:
        raise Error(
            f"looks like a ROS bag, which can be read only unpacked, under a name that ends in {suffix}."
        )
    if sys.version_info >= (3, 15) and not _has_library():
        raise Error(
            "is a ROS bag. Reading one needs Python 3.14, since lz4, which rosbags uses, has no build for 3.15 yet. "
            "Convert it there with `surgsdk convert`."
        )
    with needs_extra("formats"):
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    numbers, tools, parents = array("d"), [], []
    remedy = "If its recording was cut short, repair it with `rosbag reindex`, `ros2 bag reindex` or `mcap recover`."
    with (
        read_by_library("a ROS bag", remedy),
        AnyReader([Path(path)], default_typestore=get_typestore(Stores.LATEST)) as bag,
    ):
        wanted = _pose_topics(bag)
        _bound_chunks(bag.readers[0])
        size = 0
        for connection, arrival, raw in bag.messages(wanted):
            if (size := size + len(raw)) > MAX_BYTES:
                raise too_large()
            for child, parent, stamp, pose in _poses(bag.deserialize(raw, connection.msgtype)):
                numbers.extend((stamp, arrival, *pose, math.nan, math.nan))
                tools.append(sys.intern(child or connection.topic))
                parents.append(sys.intern(parent) or None)
            check_size(len(tools), len(_NAMES))
    if not tools:
        raise Error("has no poses in its topics.")
    codes, names = Words.of(tools)
    words = {len(_NAMES) - 2: Words(codes, _short(names)), len(_NAMES) - 1: Words.of(parents)}

    def place(row: int) -> str:
        return f"message {np.count_nonzero(codes[: row + 1] == codes[row])} of {names[codes[row]]}"

    values = np.frombuffer(numbers).reshape(-1, len(_NAMES))
    return Table(_LAYOUT, _NAMES, values, words, place, headers=(*_NAMES[:-1], "header.frame_id"))


def _has_library() -> bool:
    from importlib.util import find_spec

    return find_spec("rosbags") is not None


def _pose_topics(bag: Any) -> list[Any]:
    wanted = [
        connection
        for connection in bag.connections
        if connection.msgtype.rpartition("/")[2] in _KINDS and not connection.topic.endswith("tf_static")
    ]
    if not wanted:
        topics = ", ".join(f"{name} ({topic.msgtype})" for name, topic in [*bag.topics.items()][:10])
        raise Error(f"has no topic of poses, transforms or points. Its topics are {topics or 'none'}.")
    check_size(sum(connection.msgcount for connection in wanted), len(_NAMES))
    return wanted


def _bound_chunks(reader: Any) -> None:
    """The library unpacks a chunk whole, however large it turns out to be."""
    storage = getattr(reader, "storage", reader)
    for part in getattr(storage, "storages", [storage]):
        chunks = getattr(part, "chunks", [])
        if isinstance(chunks, dict):  # ROS 1
            chunks |= {at: chunk._replace(decompressor=_unpacked) for at, chunk in chunks.items()}
        elif any(chunk.uncompressed_size > _LARGEST_CHUNK for chunk in chunks):
            raise too_large(_LARGEST_CHUNK)


def _unpacked(chunk: bytes) -> bytes:
    import bz2

    from lz4.frame import LZ4FrameDecompressor

    for magic, decompressor in ((b"BZh", bz2.BZ2Decompressor), (b"\x04\x22\x4d\x18", LZ4FrameDecompressor)):
        if chunk.startswith(magic):
            chunk = decompressor().decompress(chunk, _LARGEST_CHUNK + 1)
    if len(chunk) > _LARGEST_CHUNK:
        raise too_large(_LARGEST_CHUNK)
    return chunk


def _poses(message: Any) -> Iterator[tuple[str, str, int, tuple[float, ...]]]:
    """Each pose's own frame, if it is one of many; the frame that it is given in; its stamp; and its numbers."""
    is_tree = hasattr(message, "transforms")
    for entry in message.transforms if is_tree else [message]:
        header, pose = getattr(entry, "header", None), entry
        while inner := getattr(pose, "pose", None) or getattr(pose, "transform", None):
            pose = inner
        point = getattr(pose, "position", None) or getattr(pose, "translation", None) or pose.point
        turn = getattr(pose, "orientation", None) or getattr(pose, "rotation", None)
        yield (
            entry.child_frame_id if is_tree else "",
            header.frame_id if header else "",
            header.stamp.sec * 10**9 + header.stamp.nanosec if header else 0,
            (point.x, point.y, point.z, *((turn.x, turn.y, turn.z, turn.w) if turn else [math.nan] * 4)),
        )


def _short(topics: list[str]) -> list[str]:
    """`/PSM1/measured_cp` as `PSM1`, where no other topic would be called that."""
    short = [
        head if head and last in ("pose", "measured_cp", "position_cartesian_current") else topic
        for topic in topics
        for head, _, last in [topic.strip("/").rpartition("/")]
    ]
    uses = Counter(name.strip("/").lower() for name in short)
    return [
        name if uses[name.strip("/").lower()] == 1 else topic
        for name, topic in zip(short, topics, strict=True)
    ]
