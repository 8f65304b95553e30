"""Which of a sheet's columns are the items of its rating, such as those of OSATS."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations
from statistics import fmean

from surgsdk.model.items import MOST_ITEMS
from surgsdk.sheets.ratings import is_blank, number_in

_ROWS_TRIED = 50
_AGREEING = 0.8  # of those rows: totals that were added by hand have slips
# Those of OSATS, GOALS and GEARS, and any column that says it is one.
_NAMED = re.compile(
    r"(item|osats|gears|goals|grs)_?\d+(_.+)?|item_.+|(osats|gears|goals|grs)_(?!.*(total|sum|mean|score|rat)).+"
    r"|respect_(for|of)_tissues?|time_(and_)?motion|(instrument|tissue|suture|needle)(_\w+)?_handling"
    r"|knowledge_of_\w+|use_of_assistants?|flow_of_(the_)?operation\w*|quality_of_(the_)?final_product"
    r"|overall_performance|depth_perception|bimanual_dexterity|efficiency|force_sensitivity|autonomy"
    r"|robotic_control"
)

type Cells = Mapping[str, str]


def is_named_item(name: str) -> bool:
    """From a column's name in snake case."""
    return bool(_NAMED.fullmatch(name))


def item_columns(columns: Mapping[str, str], rows: Sequence[Cells], rating: Sequence[str]) -> list[str]:
    """Of these, given as {heading: name}: those named as items, and neighbours that add up to the rating."""
    numeric = [column for column in columns if column not in rating and _holds_numbers(column, rows)]
    named = {column for column in numeric if is_named_item(columns[column])}
    parts = _parts(numeric[: 2 * MOST_ITEMS], rows[:_ROWS_TRIED], rating[0]) if len(rating) == 1 else []
    return [column for column in numeric if column in named or column in parts][:MOST_ITEMS]


def items_of(rows: Sequence[Cells], columns: Sequence[str]) -> dict[str, float]:
    """The mean of each over one recording's rows, where they give it."""
    found = {column: [n for row in rows if (n := _number(row[column])) is not None] for column in columns}
    return {column: fmean(values) for column, values in found.items() if values}


def _number(cell: str) -> float | None:
    value = number_in(cell)
    return value if value is not None and math.isfinite(value) else None


def _holds_numbers(column: str, rows: Sequence[Cells]) -> bool:
    filled = [row[column] for row in rows if not is_blank(row[column])]
    return 2 * sum(_number(cell) is not None for cell in filled) > len(filled)


def _parts(columns: Sequence[str], rows: Sequence[Cells], total: str) -> Sequence[str]:
    """The shortest run of two or more columns whose sum is the total."""
    sums = [
        (value, [0, *accumulate(_number(row[column]) or 0 for column in columns)])
        for row in rows
        if (value := _number(row[total])) is not None
    ]
    runs = [
        columns[start:end]
        for start, end in combinations(range(len(columns) + 1), 2)
        if sum(abs(upto[end] - upto[start] - value) < 0.05 for value, upto in sums) > _AGREEING * len(sums)
    ]
    shortest = min(runs, key=len, default=[])
    return shortest if len(shortest) > 1 else []
