"""Parquet files, as any table."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error, needs_extra
from surgsdk.formats.cells import Words, interpret
from surgsdk.formats.layouts import Head, layout_of
from surgsdk.formats.limits import MAX_CELLS, MAX_COLUMNS, too_large, unpacked_limit
from surgsdk.formats.others import read_by_library
from surgsdk.formats.table import Table, check_size


def read_parquet(data: bytes) -> Table:
    with needs_extra("formats"):
        import pyarrow
        from pyarrow import parquet
    with read_by_library("Parquet"):
        facts = parquet.read_metadata(pyarrow.BufferReader(data))
        check_size(facts.num_rows, facts.num_columns)
        groups = map(facts.row_group, range(facts.num_row_groups))
        chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
        if sum(chunk.total_uncompressed_size for chunk in chunks) > unpacked_limit(len(data)):
            raise too_large()
        if sum(chunk.num_values for chunk in chunks) > MAX_CELLS:  # which counts the items of lists
            raise Error(f"is past the limit of {MAX_CELLS:,} cells. Split it into single actions.")
        # Repeated text is kept once, so that it takes no more room than the file has declared.
        texts = [column.path for column in facts.schema if column.physical_type == "BYTE_ARRAY"]
        file = parquet.ParquetFile(
            pyarrow.BufferReader(data), read_dictionary=texts, page_checksum_verification=True
        )
        frame = file.read(use_threads=False).unify_dictionaries()
        columns = []
        for name, column in zip(frame.column_names, frame.columns, strict=True):
            for found in _flattened(name, column.combine_chunks()):
                columns.append(found)
                check_size(frame.num_rows, len(columns))
    if not columns:
        raise Error("has no columns of numbers.")
    head = Head((), tuple(name for name, _, _ in columns), ",")
    layout = layout_of(head)
    values = np.column_stack([values for _, values, _ in columns])
    words = {i: found for i, (_, _, found) in enumerate(columns) if found}
    named = layout._replace(name="Parquet")
    return Table(
        named, tuple(layout.rename(head)), values, words, lambda row: f"row {row + 1}", headers=head.names
    )


def _flattened(name: str, column: Any) -> Iterator[tuple[str, Float64, Words | None]]:
    """The parts of a struct, or of lists of one length, are columns too."""
    from pyarrow import compute, types

    kind = column.type
    name = "date_time" if name.startswith("__index_level_") and types.is_temporal(kind) else name
    if name.startswith("__index_level_"):
        return
    if types.is_struct(kind):
        for field, part in zip(kind, column.flatten(), strict=True):
            yield from _flattened(f"{name}.{field.name}", part)
    elif types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        lengths = compute.list_value_length(column).drop_null().unique().to_pylist()
        for i in range(lengths[0] if len(lengths) == 1 and lengths[0] <= MAX_COLUMNS else 0):
            yield from _flattened(f"{name}.{i}", compute.list_element(column, i))
    elif types.is_dictionary(kind):
        values = np.full(len(column), np.nan)
        codes = column.indices.cast("int32").fill_null(-1).to_numpy()
        words = Words(codes, [str(text) for text in column.dictionary.to_pylist()]).take(
            np.arange(len(codes))
        )
        yield name, values, interpret(words, values)
    elif types.is_timestamp(kind) or types.is_duration(kind) or types.is_time64(kind):
        yield f"{name} ({kind.unit})", _numbers(column.cast("int64")), None
    elif (
        types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind) or types.is_boolean(kind)
    ):
        yield name, _numbers(column), None


def _numbers(column: Any) -> Float64:
    return np.asarray(column.cast("float64", safe=False).to_numpy(zero_copy_only=False))
