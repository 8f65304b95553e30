"""C3D files of markers."""

import io

import numpy as np

from surgsdk.errors import Error, needs_extra
from surgsdk.formats.layouts import POSITION, Layout
from surgsdk.formats.names import marker_names, unit_named
from surgsdk.formats.others import read_by_library
from surgsdk.formats.table import CUT_OFF, Table, check_size

# Vicon keeps what its models compute among the points.
_COMPUTED = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")


def read_c3d(data: bytes) -> Table:
    with needs_extra("formats"):
        import c3d
    with read_by_library("C3D"):
        reader = c3d.Reader(io.BytesIO(data))

        def strings(name: str) -> list[str]:
            found = reader.get(f"POINT:{name}")
            return (
                [text.strip(" \0") for text in np.ravel(found.string_array)] if found and found.bytes else []
            )

        count, frames, rate = int(reader.point_used), int(reader.frame_count), float(reader.point_rate)
        if not (count and rate > 0):
            raise Error("is a C3D file without markers.")
        check_size(frames, 3 * count)
        computed = {label for kind in _COMPUTED for label in strings(kind)}
        labels = [*strings("LABELS"), *strings("LABELS2"), *[""] * count][:count]
        names = marker_names([None if label in computed else label for label in labels])
        units = next(iter(strings("UNITS")), "")
        # A file cannot hold more frames than its bytes allow, whatever its header says.
        points = np.empty((min(frames, len(data) // (8 * count)), count, 4), np.float32)
        rows = 0
        for _, frame, _ in reader.read_frames(copy=False, analog_transform=False):
            points[rows] = frame[:, :4]
            rows += 1
    values = np.where(points[:rows, :, 3:] < 0, np.nan, points[:rows, :, :3].astype(np.float64))
    columns = tuple(name and f"{name} {part}" for name in names for part in POSITION)
    table = Table(Layout("C3D"), columns, values.reshape(rows, 3 * count), {}, lambda row: f"frame {row + 1}")
    table.stated = {"rate": repr(rate)} | ({"units": unit_named(units) or units} if units else {})
    if rows < frames:
        table.notes.append(f"frame {rows + 1} of {frames} {CUT_OFF}")
    return table
