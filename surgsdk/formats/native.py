"""Writing the native CSV."""

import io
from collections.abc import Iterator
from pathlib import Path

from surgsdk.formats.flags import find_flags
from surgsdk.formats.names import snake
from surgsdk.formats.target_line import target_line
from surgsdk.output import rows
from surgsdk.output.replacing import PathLike, replacing
from surgsdk.trajectory import Trajectory

_ROWS_AT_ONCE = 4096


def write_csv(trajectory: Trajectory, path: PathLike) -> None:
    """Writes seconds and metres, with every digit, under a line that names the axes if they are known."""
    with replacing(path) as file:
        file.writelines(_pieces(trajectory))


def is_written(trajectory: Trajectory, path: Path) -> bool:
    """Whether the file holds just what `write_csv` would put there."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return all(file.read(len(piece)) == piece for piece in _pieces(trajectory)) and not file.read(1)


def _pieces(trajectory: Trajectory) -> Iterator[str]:
    columns = {"time": trajectory.time}
    # Without a `valid` column, a channel such as `visible` would be read back as a flag.
    lookalikes = find_flags(dict(enumerate(map(snake, trajectory.extras))), trajectory.tools)
    for tool, name in enumerate(trajectory.tools):
        prefix = "" if trajectory.tools == ("tool",) else f"{name}_"
        columns |= {f"{prefix}pos_{axis}": trajectory.position[:, tool, i] for i, axis in enumerate("xyz")}
        if trajectory.rotation is not None and trajectory.has_rotation(tool):
            columns |= {
                f"{prefix}rot_{part}": trajectory.rotation[:, tool, i] for i, part in enumerate("xyzw")
            }
        if lookalikes[name] or not trajectory.valid[:, tool].all():
            columns[f"{prefix}valid"] = trajectory.valid[:, tool].astype("uint8")
    columns |= trajectory.extras
    if trajectory.axes == "openxr":
        yield "# axes: openxr\n"
    rows.write_csv(header := io.StringIO(), list(columns), ())
    yield header.getvalue()
    if trajectory.target:
        yield target_line(trajectory.target)
    for start in range(0, len(trajectory), _ROWS_AT_ONCE):
        cells = (map(repr, values[start : start + _ROWS_AT_ONCE].tolist()) for values in columns.values())
        yield "".join(",".join(row) + "\n" for row in zip(*cells, strict=True))
