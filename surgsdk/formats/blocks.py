"""Transforms that are written as matrices, on three or four lines each."""

from dataclasses import replace

import numpy as np

from surgsdk.errors import Error
from surgsdk.formats.layouts import TRANSFORM, Layout
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.table import CUT_OFF, Table


def join_blocks(table: Table, options: ReadOptions) -> Table:
    """A row for each matrix, if that is what this table of four columns holds."""
    for lines in (4, 3):
        count = len(table.values) // lines
        blocks = table.values[: count * lines].reshape(count, lines, 4)
        turns = blocks[:1000, :3, :3]
        is_rotation = np.abs(turns @ turns.swapaxes(1, 2) - np.eye(3)).max((1, 2), initial=0) < 0.03
        if 2 * np.count_nonzero(is_rotation) <= len(turns):
            continue
        if options.columns:
            raise Error(
                f"holds {lines}x4 matrices, on {lines} lines each. Leave out --column, and each is read as one pose.",
                option="columns",
            )
        if lines == 4 and not blocks[:, :3, 3].any():
            blocks = blocks.swapaxes(1, 2)  # for row vectors, with the translation below
        if count * lines < len(table.values):
            table.notes.append(f"the matrix at {table.place(count * lines)} {CUT_OFF}")
        poses = blocks.reshape(count, -1)[:, list(TRANSFORM.values())]
        if lines == 4 and len(odd := np.flatnonzero(np.abs(blocks[:, 3, :3]).max(1) > 1e-3)):
            table.complain((odd * lines + 3).tolist(), "should be 0 0 0 1, the last line of a 4x4 matrix.")
        return replace(
            table,
            layout=Layout(f"{lines}x4 matrices"),
            names=tuple(TRANSFORM),
            headers=(),
            values=poses,
            words={},
            place=lambda row, lines=lines: table.place(row * lines),  # type: ignore[misc]
        )
    return table
