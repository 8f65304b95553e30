"""Whether motion can be in seconds and metres and, if not, which units it is probably in.

Alone, it is held against what people can do. Beside other motion, it is held against that.
"""

import math
from typing import Literal

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.errors import Error
from surgsdk.trajectory import Trajectory

METRES = {"m": 1.0, "cm": 1e-2, "mm": 1e-3, "in": 0.0254}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ticks": 1e-7, "days": 86400.0}

_SPRINT = 12  # m/s, which nobody keeps up
_REACH = 3  # metres, beyond which a hand-held tool does not go
_ROOM = 10  # metres
_USUAL_STEP = 1 / 60
LEAST_STEP = 1e-5  # seconds, far below any tracker's
_LONGEST_STEP, _LARGEST_SIZE = 2.0, 15.0  # seconds and metres, even where the user vouches for the units
# Centimetres are 100 times metres, and milliseconds 1,000 times seconds. No task's recordings spread so far.
_SPREAD = 30
_SPREAD_OF_TRACKERS = 100  # in their rates
# The seconds from each clock's zero to the year 2000, and on to 2100.
_YEAR_2000, _CENTURY = {"ms": 9.4e8, "us": 9.4e8, "ns": 9.4e8, "ticks": 6.3e10, "days": 3.1e9}, 3.3e9
_NAMES = {
    "ms": "milliseconds",
    "us": "microseconds",
    "ns": "nanoseconds",
    "ticks": ".NET's ticks of 100 nanoseconds",
    "days": "days, as in Excel",
    "mm": "millimetres",
    "cm": "centimetres",
}
# How many of each make a metre or a second.
_MULTIPLES = {
    "Position": {100: "centimetres (--units cm)", 1e3: "millimetres (--units mm)", 1e6: "micrometres"},
    "Time": {1 / _USUAL_STEP: "frames, not seconds (--column frame=time --rate HZ)"}
    | {1 / SECONDS[unit]: f"{_NAMES[unit]} (--time-units {unit})" for unit in ("ms", "us", "ns")},
}


def doubtful_units(trajectory: Trajectory) -> tuple[list[Error], list[str]]:
    """Problems and warnings, judged by what people can do. Units that were declared are not doubted."""
    problems, warnings = [], []
    time, step = trajectory.time, usual_step(trajectory.time)
    if step and "time_units" not in trajectory.declared and (units := likely_time_units(step, time[0])):
        counting = " If it counts frames, give --column frame=time --rate HZ." if step == 1 else ""
        slow = " If it is in seconds, give --time-units s." if 0.1 < step <= _LONGEST_STEP else ""
        text = f"has a frame every {step:.4g} s. {time_advice(step, time[0])}{counting}{slow}"
        problems.append(Error(text, trajectory.source, option="time_units"))
        time = time * SECONDS[units[0]]
    reaches = []
    for tool, name in enumerate(() if "units" in trajectory.declared else trajectory.tools):
        position, when = trajectory.position[trajectory.valid[:, tool], tool], time[trajectory.valid[:, tool]]
        if len(when) > 1 and when[-1] != when[0]:
            path = np.linalg.norm(np.diff(position, axis=0), axis=1).sum()
            reaches.append(
                (float(np.linalg.norm(np.ptp(position, axis=0))), path / (when[-1] - when[0]), name)
            )
    extent, speed, name = max(reaches, default=(0, 0, ""))
    if extent > _REACH:
        text, advice = f"{name} moves across {extent:.3g} m at {speed:.3g} m/s", _length_advice(extent)
        if speed > _SPRINT:
            problems.append(Error(f"{text}. {advice}", trajectory.source, option="units"))
        else:
            warnings.append(f"{text}, far for a hand-held tool. {advice} If not, give --units m.")
    return problems, warnings


def _length_advice(extent: float) -> str:
    """Motion alone seldom tells the units apart, so each comes with the size that it would give."""
    units = [unit for unit in ("mm", "cm") if extent * METRES[unit] <= _ROOM]
    if not units:
        return "No usual unit explains that: check which columns hold the positions."
    choices = ", or ".join(
        f"--units {unit} if it moved across {extent * METRES[unit] * 100:.3g} cm" for unit in units
    )
    return f"It is probably in {' or '.join(_NAMES[unit] for unit in units)}: give {choices}."


def check_possible(size: float = 0, step: float = 0) -> None:
    """Raises where a set's usual size, or its usual step between frames, is beyond any task's."""
    if step > _LONGEST_STEP:
        raise Error(
            f"Frames are {step:.3g} s apart. If time is not in seconds, give --time-units.",
            option="time_units",
        )
    if size > _LARGEST_SIZE:
        raise Error(
            f"The tools range over {size:.0f} m. If positions are not in metres, give --units.",
            option="units",
        )


def other_units(size: float, step: float, duration: float, same_tracker: bool = True) -> Error | None:
    """From its ratios to the usual motion's, why this motion cannot be in the same units."""
    if not 1 / _SPREAD < size < _SPREAD:
        return Error(f"It is {size:.3g} times the usual size. Check --units.", option="units")
    if step > (_SPREAD if same_tracker else _SPREAD_OF_TRACKERS) or max(step, duration) < 1 / _SPREAD:
        return Error(
            f"Its frames are {step:.3g} times as far apart as usual. Check --time-units.", option="time_units"
        )
    return None


def unit_hint(quantity: Literal["Position", "Time"], ratio: float) -> str | None:
    """Names each unit that would make a motion about this many times the usual size or duration."""
    if not 0 < ratio < math.inf:
        return None
    misses = sorted((abs(math.log(ratio / factor)), unit) for factor, unit in _MULTIPLES[quantity].items())
    units = [unit for miss, unit in misses if miss < math.log(6)]
    return f"{quantity} seems to be in {' or '.join(units)}." if units else None


def likely_time_units(step: float, start: float) -> list[str]:
    """The units, other than seconds, in which this step between frames is an ordinary one, the likeliest first."""
    units = [unit for unit in _YEAR_2000 if 0.5e-3 <= step * SECONDS[unit] < 0.5]
    dated = [unit for unit in units if 0 < start * SECONDS[unit] - _YEAR_2000[unit] < _CENTURY]
    return sorted(dated or units, key=lambda unit: abs(math.log(step * SECONDS[unit] / _USUAL_STEP)))


def time_advice(step: float, start: float) -> str | None:
    if not (units := likely_time_units(step, start)):
        return None
    choices = ", or ".join(
        f"--time-units {unit} if it ran at {1 / (step * SECONDS[unit]):.4g} Hz" for unit in units
    )
    return f"It is probably in {' or '.join(_NAMES[unit] for unit in units)}: give {choices}."


def usual_step(time: Float64) -> float | None:
    steps = np.diff(time[np.isfinite(time)])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else None
