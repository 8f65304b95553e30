"""Tables that are already in memory: pandas and Polars frames, NumPy arrays and mappings of columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from surgsdk.errors import Error
from surgsdk.formats.cells import Words, to_numbers
from surgsdk.formats.layouts import Head, layout_of
from surgsdk.formats.table import Table, check_size


def read_frame(frame: Any) -> Table:
    names, columns = _columns(frame)
    if not columns or any(column.ndim != 1 or len(column) != len(columns[0]) for column in columns):
        raise Error("needs columns of one dimension and of equal length.")
    check_size(len(columns[0]), len(columns))
    words: dict[int, Words] = {}
    values = np.empty((len(columns[0]), len(columns)))
    for i, column in enumerate(columns):
        if column.dtype.kind in "mM":
            span = column - np.datetime64(0, "s") if column.dtype.kind == "M" else column
            values[:, i], names[i] = span / np.timedelta64(1, "s"), f"{names[i]} (s)"
        elif column.dtype.kind in "biuf":
            values[:, i] = column
        else:
            cells = ["" if str(cell) in ("<NA>", "NaT") else cell for cell in column.tolist()]
            values[:, i], found = to_numbers(cells)
            words |= {i: found} if found else {}
    head = Head((), tuple(names), ",")
    layout = layout_of(head)
    return Table(
        layout, tuple(layout.rename(head)), values, words, lambda row: f"row {row}", headers=head.names
    )


def _columns(frame: Any) -> tuple[list[str], list[Any]]:
    """Frames are known by what they offer, so neither library is imported."""
    if isinstance(frame, np.ndarray) and frame.dtype.names:
        return list(frame.dtype.names), [frame[name] for name in frame.dtype.names]
    if isinstance(frame, np.ndarray) and frame.ndim == 2:
        return [""] * frame.shape[1], list(frame.T)
    if hasattr(frame, "get_columns"):  # Polars
        pairs = [(column.name, column) for column in frame.get_columns()]
    elif isinstance(frame, Mapping) or (hasattr(frame, "columns") and hasattr(frame, "items")):
        pairs = list(frame.items())
        index = getattr(frame, "index", None)  # pandas may keep the times there
        if index is not None and (index.name or index.dtype.kind in "mM"):
            name = index.name or "date_time"
            pairs += [] if name in frame.columns else [(name, index)]
    else:
        raise Error(
            f"is of type {type(frame).__name__}. Give a path, a data frame, a 2-D array or a dict of columns."
        )
    try:
        return [str(name) for name, _ in pairs], [np.asarray(column) for _, column in pairs]
    except ValueError as error:
        raise Error(f"needs columns of one dimension: {error}") from error
