"""A table's times in seconds, from numbers, dates, a clock in parts or a rate."""

import math
import re
from datetime import UTC, datetime

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error, Refused
from surgsdk.formats.cells import Words
from surgsdk.formats.limits import MAX_SECONDS
from surgsdk.formats.names import shown
from surgsdk.formats.options import ReadOptions
from surgsdk.formats.roles import Roles
from surgsdk.formats.table import Table
from surgsdk.formats.ticks import coarse_tick, even_clock, motion_belies_times
from surgsdk.motion.units import LEAST_STEP, SECONDS, time_advice
from surgsdk.reasons import Reason

_DAY = 86400
_LIMIT = f"the limit of {MAX_SECONDS / 3600:g} hours"
_TIME_OF_DAY = (
    r"(?:(?P<date>.*?)[ T._])??(?:(?P<hours>\d\d?):)?(?P<minutes>\d\d?):(?P<seconds>\d\d?(?:[.,]\d+)?)"
    r"(?::(?P<rest>\d{1,9}))?"
    r" ?(?P<half>[AP]M)? ?(?P<zone>Z|UTC|[-+]\d\d:?\d\d)?"
)


def seconds(table: Table, roles: Roles, options: ReadOptions) -> tuple[Float64, str | None]:
    """The times, and in words what they were, unless that was only assumed to be seconds.

    What is wrong with them goes to `table.problems`.
    """
    # ROS leaves a stamp that was never set at zero.
    usable = [
        time for time in roles.times[:-1] if time[0][0] in table.words or table.values[:, time[0][0]].any()
    ]
    if not roles.times:
        return _from_rate(table, roles, _rate(table, options))
    columns, stated = (usable or roles.times[-1:])[0]
    words = table.words.get(columns[0])
    unit: str | None
    if len(columns) == 2:
        time, unit = (
            table.values[:, columns[0]] + table.values[:, columns[1]] / 1e9,
            "seconds and nanoseconds",
        )
    elif len(columns) > 2:
        parts = table.values[:, columns] @ np.array([3600, 60, 1, 1e-3][: len(columns)])
        time, unit = _past_midnight(parts), "time of day"
    elif (
        words and 2 * len(words.rows) > len(table.values) and re.fullmatch(_TIME_OF_DAY, words.texts[0][:80])
    ):
        time, unit = _from_text(words, options.rate), "dates and times"
    else:
        unit = options.settle("time_units", stated) or table.layout.time_units
        time = table.values[:, columns[0]] * SECONDS[unit or "s"]
        if roles.is_stepped and not _keeps_rising(time):
            time = np.cumsum(time)
    known = len(table.problems)
    is_rising = np.count_nonzero(time[1:] > time[:-1]) == len(time) - 1
    if not (is_rising and LEAST_STEP * (len(time) - 1) <= time[-1] - time[0] <= MAX_SECONDS):
        _examine(table, time, columns[0], None if stated else SECONDS.get(unit or "s"))
    if len(table.problems) == known and (tick := coarse_tick(time)):
        time = _unrounded(table, roles, time, tick, columns[0])
    return time, unit


def _keeps_rising(time: Float64) -> bool:
    """As no steps between frames do, whatever their column is called."""
    return bool((np.diff(time) >= 0).all() and time[-1] - time[0] > 2 * np.diff(time).max(initial=0))


def _rate(table: Table, options: ReadOptions) -> float | None:
    stated = float(table.stated.get("rate", 0))
    if (
        stated
        and options.rate
        and not math.isclose(stated, options.rate, rel_tol=1e-3)
        and not options.columns
    ):
        raise Error(
            f"says {stated:g} Hz itself, but --rate says {options.rate:g}. Leave out the option for this file.",
            option="rate",
        )
    return options.rate or stated or table.layout.rate


def _unrounded(table: Table, roles: Roles, time: Float64, tick: float, column: int) -> Float64:
    position = table.values[:, [column for tool in roles.tools for column in tool.position]]
    even = even_clock(time, tick)
    if not motion_belies_times(time, position, tick, even is not None):
        return time
    cause = f"has times that are rounded to {tick * 1000:.3g} ms"
    if even is not None:
        table.notes.append(
            f"{cause}. They fit a steady {1 / (even[1] - even[0]):.4g} Hz, which is used instead."
        )
        return even
    table.problems.append(
        Error(
            f"{cause}, which adds false jerk, and they fit no steady rate. Record them with every digit "
            f"or, if no frame is missing, give --column ignore={table.header(column)} with --rate.",
            option="rate",
        )
    )
    return time


def _from_rate(table: Table, roles: Roles, rate: float | None) -> tuple[Float64, str]:
    frames = np.arange(len(table.values), dtype=np.float64)
    stride = 1.0
    if roles.counter is not None and ((steps := np.diff(table.values[:, roles.counter])) > 0).all():
        frames, stride = table.values[:, roles.counter], steps.min(initial=np.inf)  # which tells of drops too
    # NDI's trackers count up to 8 frames for each row, and a logger may write every third.
    counts = f"Its frame number rises by {stride:g} for each row, so the rate is {stride:g} times the rows'."
    skips = 1 < stride < np.inf
    if rate is None:
        text = (
            "has no time column. Give its frames per second with --rate, or name one with --column time=NAME."
        ) + f" {counts}" * bool(skips)
        table.problems.append(Error(text, option="rate"))
        return np.full_like(frames, np.nan), "none"
    if (
        roles.counter is not None
        and (words := table.words.get(roles.counter))
        and 2 * len(words.rows) < len(frames)
    ):
        table.complain(
            words.rows.tolist(), f"{shown(words.texts[0])} is not a frame's number. Delete the line."
        )
    if skips and "rate" not in table.stated:
        table.notes.append(f"has {rate / stride:.4g} rows a second at --rate {rate:g}. {counts}")
    time = frames / rate
    if not time[-1] - time[0] <= MAX_SECONDS:
        table.problems.append(
            Error(f"lasts longer than {_LIMIT} at {rate:g} Hz. Check --rate.", option="rate")
        )
    return time, f"{rate:g} Hz"


def _past_midnight(time: Float64) -> Float64:
    return time + _DAY * np.cumsum(np.diff(time, prepend=time[0]) < -_DAY * 23 / 24)


def _from_text(words: Words, rate: float | None) -> Float64:
    midnights: dict[tuple[str, str], float] = {}
    fullmatch = re.compile(_TIME_OF_DAY).fullmatch
    rests: dict[str, str] = {}

    def moment(word: str) -> float:
        if len(word) >= 80 or not (match := fullmatch(word)):
            return math.nan
        date, hour, minutes, seconds, rest, half, zone = match.groups("")
        if (day := (date, zone.replace("UTC", "Z"))) not in midnights:
            midnights[day] = _midnight(*day, is_first=not midnights)
        if rest:
            rests[word] = rest
        hours = int(hour or 0) % 12 + 12 * (half == "PM") if half else int(hour or 0)
        return midnights[day] + 3600 * hours + 60 * int(minutes) + float(seconds.replace(",", "."))

    time = words.mapped(moment)
    if rests:
        time += words.mapped(lambda word: int(rests.get(word, 0))) / _parts_of_a_second(
            list(rests.values()), rate
        )
    return _past_midnight(time)


def _parts_of_a_second(rests: list[str], rate: float | None) -> float:
    """What the 20 of 09:30:10:20 counts: milliseconds, or less, unless it never reaches 100."""
    largest = max(map(int, rests))
    if rate and largest < rate:
        return rate
    if (digits := max(map(len, rests))) >= 3:
        return float(10 ** (digits if min(map(len, rests)) == digits else 3 * math.ceil(digits / 3)))
    raise Error(
        f"has times with a fourth part that runs to {largest}, which may count frames, hundredths or milliseconds. "
        "Give --rate with the number of them in a second.",
        option="rate",
    )


def _midnight(date: str, zone: str, is_first: bool) -> float:
    try:
        moment = datetime.fromisoformat(f"{date.replace('/', '-')}T00:00{zone}")
    except ValueError:
        return 0 if is_first else math.nan  # 01/02/2024 is ambiguous, which matters only if the date changes
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _examine(table: Table, time: Float64, column: int, scale: float | None) -> None:
    """`scale` is the seconds in the unit in which the times were read, if an option can change that."""
    rows = np.flatnonzero(np.isfinite(time))
    if len(rows) < len(time):
        bad = np.flatnonzero(~np.isfinite(time)).tolist()
        word = table.words[column].at(bad[0]) if column in table.words else None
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
                f"{table.header(column)} with --rate.",
                option="rate",
            )
        )
    elif span > MAX_SECONDS and steps.max() > span / 2:
        text = f"time jumps by {steps.max():.6g} s, past {_LIMIT}. Correct it, or split the file."
        table.complain([int(rows[steps.argmax() + 1])], text)
    elif span > MAX_SECONDS or 0 < span < LEAST_STEP * len(steps):
        text = f"lasts {span:.6g} s, past {_LIMIT}." if span > MAX_SECONDS else f"lasts only {span:.3g} s."
        if scale and (advice := time_advice(float(np.median(forward)) / scale, time[rows[0]] / scale)):
            table.problems.append(Refused(f"{text} {advice}", Reason.IMPLAUSIBLE_TIMING, option="time_units"))
        elif span > MAX_SECONDS:
            table.problems.append(Error(f"{text} Check the times' unit, or split it into single actions."))
