"""Which rows are whose, where tools take turns in a table."""

import math
from itertools import repeat
from typing import NamedTuple

import numpy as np

from surgsdk.arrays import Float64, Int64
from surgsdk.errors import Error
from surgsdk.formats.names import snake
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.roles import Roles, ToolColumns
from surgsdk.formats.table import Table, check_size

_LONGEST_ROUND = 32  # tools, where nothing but their positions shows that they take turns
_SAMPLE = 2048  # rows
_NEARER = 4  # times nearer to its own last position than to the row before


class Part(NamedTuple):
    """Tools that share a clock, in these rows or in all."""

    roles: Roles
    rows: Int64 | None = None


def split_tools(table: Table, roles: Roles, options: ReadOptions) -> list[Part]:
    wanted = {snake(choice.rpartition("=")[2]) for choice in options.tools}
    is_single, unexplained = len(roles.tools) == 1, None
    for column in roles.labels:
        labels = _labels(table, column, every=table.layout.tools_in == "rows")
        is_wanted = is_single and wanted & labels.keys()
        if not (wanted or table.layout.tools_in) and _alternate(labels):
            for name, rows in ((name, rows) for name, rows in labels.items() if len(rows) == 1):
                table.complain(
                    rows.tolist(), f"is the only row of {name}. Delete it, or choose tools with --tool."
                )
        if is_wanted or table.layout.tools_in == "rows" or _alternate(labels):
            return _by_label(table, roles, column, labels, len(wanted) == 1)
        if is_single and len(labels) > 1 and column == roles.labels[0]:
            unexplained = Error(
                f"has rows for several tools ({', '.join([*labels][:10])}) under {table.header(column)}, one after "
                f"another. Choose with --tool, or give --column ignore={table.header(column)} if they are one path.",
                option="tools",
            )
    if (found := _label_by_jumps(table, roles)) is not None:
        return _by_label(table, roles, found, _labels(table, found), len(wanted) == 1)
    if unexplained:
        raise unexplained
    return _by_cells(table, roles) or [Part(roles)]


def _labels(table: Table, column: int, every: bool = False) -> dict[str, Int64]:
    """Each label's rows, in the order of their first. None, unless `every`, where labels hardly repeat."""
    words, values = table.words.get(column), table.values[:, column]
    keys = np.where(words.codes < 0, values, -0.5 - words.codes) if words else values
    order = np.argsort(keys, kind="stable")[: np.count_nonzero(~np.isnan(keys))]
    starts = np.flatnonzero(np.diff(keys[order])) + 1
    if not len(order) or (not every and len(starts) >= len(keys) // 2 and len(starts)):
        return {}
    labels: dict[str, Int64] = {}
    for rows in sorted(np.split(order, starts), key=lambda rows: rows[0]):
        name = snake((words and words.at(rows[0])) or f"{values[rows[0]]:.15g}")
        labels[name] = np.union1d(labels[name], rows) if name in labels else rows
    return labels


def _alternate(labels: dict[str, Int64]) -> bool:
    """Whether rows of the second most frequent label mostly stand alone, as those of a phase of the task do not."""
    if len(labels) < 2:
        return False
    rows = sorted(labels.values(), key=len)[-2]
    return len(rows) > 1 and 4 * int(np.count_nonzero(np.diff(rows) > 1)) >= len(rows)


def _by_label(
    table: Table, roles: Roles, column: int, labels: dict[str, Int64], is_one_chosen: bool
) -> list[Part]:
    check_size(0, len(labels) * len(roles.tools))
    parts = []
    for label, rows in labels.items():
        tools = [tool for tool in roles.tools if len(roles.tools) == 1 or _filled(table, tool, rows).any()]
        prefix = "" if is_one_chosen or len(labels) == 1 else f"{label}_"
        own = roles._replace(
            tools=tuple(t._replace(name=label if len(tools) == 1 else f"{label}_{t.name}") for t in tools),
            extras=tuple((prefix + name, other) for name, other in roles.extras if other != column),
        )
        parts.append(Part(own, rows))
    return parts


def _label_by_jumps(table: Table, roles: Roles) -> int | None:
    """Where the path hops from tool to tool, the column that says which is which, whatever its name."""
    columns, middle = roles.tools[0].position, len(table.values) // 2
    if not _hops(table.values[middle : middle + _LONGEST_ROUND + 4].take(columns, 1).tolist()):
        return None  # the usual answer, reached quickly
    sample = table.take(
        np.arange(max(0, middle - _SAMPLE // 2), min(len(table.values), middle + _SAMPLE // 2))
    )
    position = sample.values.take(columns, 1)
    position[~position.any(1) | (np.abs(position) > 1e20).any(1)] = np.nan
    hops = np.linalg.norm(np.diff(position, axis=0), axis=1)
    hops = hops[np.isfinite(hops)]
    hop = np.quantile(hops, 0.9) if len(hops) > 7 else 0
    taken = {
        c for tool in roles.tools for c in (*tool.position, *tool.rotation, *(f.column for f in tool.flags))
    }
    for column in (c for c in range(len(table.names) if hop else 0) if c not in taken):
        labels = _labels(sample, column)
        is_round = len(labels) <= _LONGEST_ROUND and _alternate(labels)
        moves = (np.diff(position[rows], axis=0) for rows in labels.values())
        if is_round and _NEARER * _stride(np.concatenate([*moves])) < hop:
            return None if column in roles.ignored else column
    for count in range(2, min(_LONGEST_ROUND, len(position) // 4) + 1):
        if _NEARER * _stride(position[count:] - position[:-count]) < hop and not roles.ignored:
            raise Error(
                f"has rows that go round {count} places, as if {count} tools took turns, but no column says which "
                "is which. Add one named tool, or give each tool a file."
            )
    return None


def _hops(points: list[list[float]]) -> bool:
    """Whether the path has long steps among short ones, or goes round. A tracker's jitter seldom does either."""
    steps = sorted(filter(None, map(math.dist, points, points[1:], strict=False)))
    if len(steps) < 7:
        return False
    hop = steps[-1 - len(steps) // 10]
    if not math.isfinite(sum(steps)) or hop > _NEARER * steps[len(steps) // 4]:
        return True
    ways = list(map(math.dist, points[2:-3], repeat(points[0])))
    return hop > _NEARER * max(map(math.dist, points[:4], points[2 + ways.index(min(ways)) :], strict=False))


def _stride(moves: Float64) -> float:
    """The length that nearly all of these keep to."""
    steps = np.sqrt(np.square(moves) @ np.ones(3))
    steps = np.sort(steps[np.isfinite(steps)])
    return float(steps[math.ceil(0.9 * (len(steps) - 1))]) if len(steps) else math.inf


def _filled(table: Table, tool: ToolColumns, rows: Int64 | slice = slice(None)) -> np.ndarray:
    return np.asarray(~np.isnan(table.values[rows, tool.position[0]]))


def _by_cells(table: Table, roles: Roles) -> list[Part]:
    """Where each row holds one topic's message, an empty cell is no loss of tracking."""
    is_sparse = table.layout.tools_in == "cells"
    if not is_sparse and (
        len(roles.tools) == 1 or not any(_filled(table, t, slice(1))[0] == 0 for t in roles.tools)
    ):
        return []
    filled = np.column_stack([_filled(table, tool) for tool in roles.tools])
    if not is_sparse and (
        filled.sum(1).max() > 1 or filled.any(0).sum() < 2 or not _alternate(_rows(roles, filled))
    ):
        return []
    for _, column in roles.extras:  # each keeps its value until its own topic's next message
        values = table.values[:, column]
        if len(known := np.flatnonzero(~np.isnan(values))):
            values[:] = values[
                known[np.maximum(np.searchsorted(known, np.arange(len(values)), "right") - 1, 0)]
            ]
    names, rows = [tool.name for tool in roles.tools], _rows(roles, filled)
    return [
        Part(
            roles._replace(
                tools=(tool,), extras=tuple(e for e in roles.extras if owner(e[0], names) in ("", tool.name))
            ),
            rows[tool.name],
        )
        for tool in roles.tools
        if len(rows[tool.name])
    ]


def _rows(roles: Roles, filled: np.ndarray) -> dict[str, Int64]:
    return {tool.name: np.flatnonzero(filled[:, i]) for i, tool in enumerate(roles.tools)}


def owner(extra: str, tools: list[str]) -> str:
    """The tool to which a channel belongs by its name, or ""."""
    return max((tool for tool in tools if extra.startswith(f"{tool}_")), key=len, default="")
