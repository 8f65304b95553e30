"""Reading a recording in any format, which is recognised by its content."""

import csv
import os
from typing import Any

import numpy as np

from surgsdk.errors import Error
from surgsdk.formats.assemble import Reading, assemble
from surgsdk.formats.delimited import read_table
from surgsdk.formats.finding import is_bag_folder
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.source import BAGS, read_content, text_of
from surgsdk.formats.table import Table
from surgsdk.formats.target_line import take_target_line
from surgsdk.output.notes import tell
from surgsdk.trajectory import Trajectory

_DEFAULTS = ReadOptions()


def read(source: Any, options: ReadOptions | None = None, /, **settings: Any) -> Trajectory:
    """Reads a recording, in seconds and metres, and in OpenXR's axes if its own are known.

    Args:
        source: a path; or a pandas or Polars frame, a 2-D or structured array, or a dict of columns.
        options, settings: a ReadOptions, or its fields as keywords, and `profile`, a TOML file of them.

    What the user should know of a file that was read all the same, such as a last line that was cut off,
    is in the trajectory's `notes`, and is logged as a warning on the "surgsdk" logger.
    """
    if settings:
        options = ReadOptions.of(**(vars(options) if options else {}) | settings)
    trajectory = examine(source, options).sound().trajectory
    tell(trajectory.source, trajectory.notes)
    return trajectory


def examine(source: Any, options: ReadOptions | None = None) -> Reading:
    """Reads on past every problem that it can, and lists them; raises one that it cannot pass. Logs nothing."""
    return examine_table(source, options)[0]


def examine_table(source: Any, options: ReadOptions | None = None) -> tuple[Reading, Table]:
    """Likewise, with all of the file's columns."""
    name = os.fsdecode(source) if isinstance(source, str | os.PathLike) else "the table"
    options = options or _DEFAULTS
    try:
        with np.errstate(all="ignore"):  # lost poses are NaN or huge
            table = _table(source, options)
            reading = assemble(table, options, name)
            if table.target_line or options.target:
                from surgsdk.formats.targets import aim

                aim(reading, table.target_line, options)
            return reading, table
    except Error as error:
        raise error.about(name) from None


def _table(source: Any, options: ReadOptions) -> Table:
    # Each of the rarer readers is imported when it is needed, to keep start-up short.
    if not isinstance(source, str | os.PathLike):
        from surgsdk.formats.in_memory import read_frame

        return read_frame(source)
    path = os.fspath(source)
    try:
        data = read_content(path)
    except Error:
        if not is_bag_folder(path):
            raise
        data = None
    if data is None or (isinstance(data, bytes) and data.startswith(tuple(BAGS))):
        from surgsdk.formats.bags import read_bag

        return read_bag(path, data)
    if isinstance(data, bytes) and data.startswith(b"PAR1"):
        from surgsdk.formats.parquet import read_parquet

        return read_parquet(data)
    if isinstance(data, bytes) and data[1:2] == b"P" and 0 < data[0] < 9:
        from surgsdk.formats.markers import read_c3d

        return read_c3d(data)
    text = text_of(data)
    del data
    try:
        text, target_line = take_target_line(text)
        table = _from_text(text, options)
        table.target_line = target_line
        return table
    except csv.Error as error:
        raise Error(f"cannot be read as a table: {error}.") from error


def _from_text(text: str, options: ReadOptions) -> Table:
    if text.startswith(("time,", "# axes")):
        return read_table(text)
    start = "".join(text[:200].split())
    if start.startswith(('{"', "{}", "[{", "[]", "[[")):
        from surgsdk.formats.json_frames import read_json

        return read_json(text, options)
    if "ObjectType" in start or "NDims" in start or start.startswith("NRRD"):
        from surgsdk.formats.plus import read_sequence

        return read_sequence(text)
    if start.startswith(("<?xml", "<!", "<TransformRecorderLog")):
        from surgsdk.formats.perk import read_transform_log

        return read_transform_log(text)
    from surgsdk.formats.vendors import vendor_header

    return read_table(*vendor_header(text))
