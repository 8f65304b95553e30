"""In what order the sessions took place. A guess could turn a rise into a fall, so none is made."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from enum import IntEnum
from itertools import groupby, product
from typing import Any

from surgsdk.errors import Error
from surgsdk.formats.names import snake

_Readings = list[Mapping[str, Any]]  # each gives every label a value to sort by


class _Stage(IntEnum):
    BASELINE = 1
    BEFORE = 2
    UNNAMED = 3
    AFTER = 4
    FOLLOW_UP = 5


_EVENT = "(test|training|intervention|course|op)?"
_STAGE_WORDS = {
    _Stage.BASELINE: "baseline",
    _Stage.BEFORE: f"pre{_EVENT}|before|initial",
    _Stage.AFTER: f"post{_EVENT}|after|final",
    _Stage.FOLLOW_UP: "retention|transfer|follow_?up",
}
_PRACTICE = r"mid(_?(test|point|term))?|during|(train(ing)?|practice|session|s|trial|block|attempt)?_?\d*"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMBER = r"(?<!\w)-\d+|\d+"
_HOURS = {"hour": 1, "day": 24, "week": 168, "month": 730, "year": 8766}
_DATE_FORMATS = [
    date.format(year=year, month=month) + time
    for date, year, month, time in product(
        ("{year} {month} %d", "%d {month} {year}", "{month} %d {year}"),
        ("%Y", "%y"),
        ("%m", "%b", "%B"),
        ("", " %H %M", " %H %M %S"),
    )
]


def session_order(labels: Sequence[str], histories: Sequence[Sequence[str]] = ()) -> list[str]:
    """By the usual names of stages, and within a stage by dates, elapsed times or a number.

    `histories` are each person's sessions in the sheet's order. They can confirm an order, but not make one.
    """
    stages = {stage: list(names) for stage, names in groupby(sorted(labels, key=_stage), _stage)}
    order = [label for stage, names in stages.items() for label in _order_within(stage, names)]
    is_followed = max(stages, default=0) > _Stage.UNNAMED
    are_placed = all(_has_a_place(label, is_followed) for label in stages.get(_Stage.UNNAMED, []))
    if len(labels) > 1 and not (
        len(order) == len(labels) and (are_placed or _is_confirmed(order, histories))
    ):
        raise Error(
            f"The sessions' names do not settle their order: {', '.join(labels)}. "
            "List them from first to last with --sessions A,B,C, or number them in the sheet."
        )
    return order


def _is_confirmed(order: list[str], histories: Sequence[Sequence[str]]) -> bool:
    """Someone went through all the sessions in this order, and nobody in another."""
    if order == sorted(order, key=str.casefold):
        return False  # the sheet may just have been sorted
    return any(len(history) == len(order) for history in histories) and all(
        list(history) == sorted(history, key=order.index) for history in histories
    )


def _stage(label: str) -> _Stage:
    named = [s for s, words in _STAGE_WORDS.items() if re.search(rf"(^|_)({words})(_|\d|$)", snake(label))]
    return named[0] if len(named) == 1 else _Stage.UNNAMED


def _has_a_place(label: str, is_followed: bool) -> bool:
    """Practice comes before a post-test, but "1 month" may come on either side of it."""
    is_numbered = re.search(r"\d", label) or snake(label).partition("_")[0] in _ORDINALS
    return bool(re.fullmatch(_PRACTICE, snake(label)) or (is_numbered and not is_followed))


def _order_within(stage: _Stage, labels: list[str]) -> list[str]:
    """Empty unless every way to read the labels gives the same order."""
    if len(labels) == 1:
        return labels
    if stage not in (_Stage.UNNAMED, _Stage.FOLLOW_UP):
        return []  # "post 1" may come before "pre 2", and "2 days before" counts backwards
    readings = _as_dates(labels) or _as_elapsed_times(labels) or _as_ordinals(labels) or _as_counts(labels)
    orders = {tuple(sorted(labels, key=reading.__getitem__)) for reading in readings}
    has_ties = any(len(set(reading.values())) < len(labels) for reading in readings)
    return list(orders.pop()) if len(orders) == 1 and not has_ties else []


def _as_dates(labels: list[str]) -> _Readings:
    fields = {label: " ".join(re.findall(r"\d+|[^\W\d_]{3,}", label)) for label in labels}
    readings: _Readings = []
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            readings.append({label: datetime.strptime(text, form) for label, text in fields.items()})
    return readings


def _as_elapsed_times(labels: list[str]) -> _Readings:
    found = {label: re.fullmatch(rf"(\d+)_?({'|'.join(_HOURS)})s?", snake(label)) for label in labels}
    hours = {label: int(match[1]) * _HOURS[match[2]] for label, match in found.items() if match}
    return [hours] if len(hours) == len(labels) else []


def _as_ordinals(labels: list[str]) -> _Readings:
    """Where the labels differ in their first word alone, as with "first visit" and "second visit"."""
    words = {label: snake(label).partition("_") for label in labels}
    places = {label: _ORDINALS.index(first) for label, (first, _, _) in words.items() if first in _ORDINALS}
    return (
        [places] if len(places) == len(labels) and len({rest for _, _, rest in words.values()}) == 1 else []
    )


def _as_counts(labels: list[str]) -> _Readings:
    """Where the labels differ in one whole number alone."""
    if any(re.search(r"\d[.,]\d", label) for label in labels):
        return []  # 1.10 may be a fraction, a date or a tenth part
    wordings = {re.sub(r"s\b|[\W_]", "", re.sub(_NUMBER, "0", label.casefold())) for label in labels}
    numbers = {label: tuple(map(float, re.findall(_NUMBER, label))) for label in labels}
    varying = sum(len(set(place)) > 1 for place in zip(*numbers.values(), strict=False))
    return [numbers] if len(wordings) == 1 and varying == 1 else []
