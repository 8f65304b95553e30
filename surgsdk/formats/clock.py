"""A table's times in seconds, from numbers, dates, a clock in parts or a rate."""

import math
import re
from datetime import UTC, datetime

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error, Refused
from surgsdk.formats.limits import MAX_SECONDS
from surgsdk.formats.names import shown
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.roles import Roles
from surgsdk.formats.table import Table
from surgsdk.formats.ticks import coarse_tick, even_clock, motion_belies_times
from surgsdk.motion.units import LEAST_STEP, SECONDS, likely_time_unit, unit_advice
from surgsdk.reasons import Reason

_DAY = 86400
_LIMIT = f"the limit of {MAX_SECONDS / 3600:g} hours"
_TIME_OF_DAY = (
    r"(?:(?P<date>.*?)[ T._])??(?:(?P<hours>\d\d?):)?(?P<minutes>\d\d?):(?P<seconds>\d\d(?:[.,]\d+)?)"
    r" ?(?P<half>[AP]M)? ?(?P<zone>Z|UTC|[-+]\d\d:?\d\d)?"
)


def seconds(table: Table, roles: Roles, options: ReadOptions) -> tuple[Float64, str]:
    """The times, and in words where they came from. What is wrong with them goes to `table.problems`."""
    # ROS leaves a stamp that was never set at zero.
    usable = [
        time for time in roles.times[:-1] if time[0][0] in table.words or table.values[:, time[0][0]].any()
    ]
    if not roles.times:
        return _from_rate(table, roles, options.rate or table.layout.rate)
    columns, stated = (usable or roles.times[-1:])[0]
    words = table.words.get(columns[0], {})
    if len(columns) > 1:
        parts = table.values[:, columns] @ np.array([3600, 60, 1, 1e-3][: len(columns)])
        time, unit = _past_midnight(parts), "time of day"
    elif 2 * len(words) > len(table.values) and re.fullmatch(_TIME_OF_DAY, next(iter(words.values()))[:80]):
        time, unit = _from_text(table, words), "dates and times"
    else:
        unit = options.settle("time_units", stated) or table.layout.time_units or "s"
        time = table.values[:, columns[0]] * SECONDS[unit]
    known = len(table.problems)
    is_rising = np.count_nonzero(time[1:] > time[:-1]) == len(time) - 1
    if not (is_rising and LEAST_STEP * (len(time) - 1) <= time[-1] - time[0] <= MAX_SECONDS):
        _examine(table, time, columns[0], SECONDS.get(unit, 1))
    if len(table.problems) == known and (tick := coarse_tick(time)):
        time = _unrounded(table, roles, time, tick, columns[0])
    return time, unit


def _unrounded(table: Table, roles: Roles, time: Float64, tick: float, column: int) -> Float64:
    position = table.values[:, [column for tool in roles.tools for column in tool.position]]
    if not motion_belies_times(time, position, tick):
        return time
    cause = f"has times that are rounded to {tick * 1000:.3g} ms"
    if (even := even_clock(time, tick)) is not None:
        table.notes.append(
            f"{cause}. They fit a steady {1 / (even[1] - even[0]):.4g} Hz, which is used instead."
        )
        return even
    table.problems.append(
        Error(
            f"{cause}, which adds false jerk, and they fit no steady rate. Record them with every digit "
            f"or, if no frame is missing, give --column ignore={table.names[column] or column + 1} with --rate.",
            option="rate",
        )
    )
    return time


def _from_rate(table: Table, roles: Roles, rate: float | None) -> tuple[Float64, str]:
    frames = np.arange(len(table.values), dtype=np.float64)
    if rate is None:
        text = (
            "has no time column. Give its frames per second with --rate, or name one with --column time=NAME."
        )
        table.problems.append(Error(text, option="rate"))
        return np.full_like(frames, np.nan), "none"
    if roles.counter is not None and (np.diff(table.values[:, roles.counter]) > 0).all():
        frames = table.values[:, roles.counter]  # which also tells of dropped frames
    time = frames / rate
    if not time[-1] - time[0] <= MAX_SECONDS:
        table.problems.append(
            Error(f"lasts longer than {_LIMIT} at {rate:g} Hz. Check --rate.", option="rate")
        )
    return time, f"{rate:g} Hz"


def _past_midnight(time: Float64) -> Float64:
    return time + _DAY * np.cumsum(np.diff(time, prepend=time[0]) < -_DAY * 23 / 24)


def _from_text(table: Table, words: dict[int, str]) -> Float64:
    time = np.full(len(table.values), np.nan)
    midnights: dict[tuple[str, str], float] = {}
    for row, word in words.items():
        if len(word) < 80 and (match := re.fullmatch(_TIME_OF_DAY, word)):
            day = (match["date"] or "", (match["zone"] or "").replace("UTC", "Z"))
            if day not in midnights:
                midnights[day] = _midnight(*day, is_first=not midnights)
            hours = int(match["hours"] or 0)
            hours = hours % 12 + 12 * (match["half"] == "PM") if match["half"] else hours
            time[row] = midnights[day] + 3600 * hours + 60 * int(match["minutes"])
            time[row] += float(match["seconds"].replace(",", "."))
    return _past_midnight(time)


def _midnight(date: str, zone: str, is_first: bool) -> float:
    try:
        moment = datetime.fromisoformat(f"{date.replace('/', '-')}T00:00{zone}")
    except ValueError:
        return 0 if is_first else math.nan  # 01/02/2024 is ambiguous, which matters only if the date changes
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _examine(table: Table, time: Float64, column: int, scale: float) -> None:
    """`scale` is the seconds in one of the units in which the times were read."""
    rows = np.flatnonzero(np.isfinite(time))
    if len(rows) < len(time):
        bad = np.flatnonzero(~np.isfinite(time)).tolist()
        word = table.words.get(column, {}).get(bad[0])
        what = f"{shown(word)} is not a time" if word else "the time is missing"
        table.complain(bad, f"{what}. Give a number or a date and time, or delete the line.")
    if len(rows) < 2:
        return
    steps = np.diff(time[rows])
    if (back := np.flatnonzero(steps < 0)).size:
        before, after = time[rows[back[0] : back[0] + 2]]
        text = f"time runs backwards, from {before:.15g} to {after:.15g}. Give each run a file."
        table.complain(rows[back + 1].tolist(), text)
        return
    forward, span = steps[steps > 0], steps.sum()
    if len(rows) > 4 * (len(forward) + 1) and (not span or np.median(forward) > 0.09):
        table.problems.append(
            Error(
                f"has only {len(forward) + 1} different times in {len(rows)} rows: they were rounded, as by a "
                "spreadsheet or a 32-bit float. Use the original file, or give --column ignore="
                f"{table.names[column] or column + 1} with --rate.",
                option="rate",
            )
        )
    elif span > MAX_SECONDS and steps.max() > span / 2:
        text = f"time jumps by {steps.max():.6g} s, past {_LIMIT}. Correct it, or split the file."
        table.complain([int(rows[steps.argmax() + 1])], text)
    elif span > MAX_SECONDS or 0 < span < LEAST_STEP * len(steps):
        text = f"lasts {span:.6g} s, past {_LIMIT}." if span > MAX_SECONDS else f"lasts only {span:.3g} s."
        if unit := likely_time_unit(float(np.median(forward)) / scale, time[rows[0]] / scale):
            table.problems.append(
                Refused(f"{text} {unit_advice(unit)}", Reason.IMPLAUSIBLE_TIMING, option="time_units")
            )
        elif span > MAX_SECONDS:
            table.problems.append(Error(f"{text} Split it into single actions."))
