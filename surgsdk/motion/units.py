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


def doubtful_units(
    trajectory: Trajectory, units: str | None, time_units: str | None, rate: float | None
) -> tuple[list[Error], list[str]]:
    """Problems and warnings, judged by what people can do. The arguments are what the user has vouched for."""
    problems, warnings = [], []
    time, step = trajectory.time, usual_step(trajectory.time)
    # A file's own times win over --rate, which then vouches for nothing.
    is_declared = time_units or (rate and step and step * rate < 2)
    if step and (unit := likely_time_unit(step, time[0])) and not is_declared:
        counting = " If it counts frames, give --column frame=time --rate HZ." if step == 1 else ""
        text = f"has a frame every {step:.4g} s. {unit_advice(unit)}{counting}"
        problems.append(Error(text, trajectory.source, option="time_units"))
        time = time * SECONDS[unit]
    for tool, name in enumerate(() if units else trajectory.tools):
        position, when = trajectory.position[trajectory.valid[:, tool], tool], time[trajectory.valid[:, tool]]
        if len(when) < 2 or when[-1] == when[0]:
            continue
        extent = np.linalg.norm(np.ptp(position, axis=0))
        speed = np.linalg.norm(np.diff(position, axis=0), axis=1).sum() / (when[-1] - when[0])
        if extent > _REACH:
            advice = unit_advice("mm" if extent > 15 * _REACH or speed > 2 * _SPRINT else "cm")
            text = f"{name} moves across {extent:.3g} m at {speed:.3g} m/s"
            if speed > _SPRINT:
                problems.append(Error(f"{text}. {advice}", trajectory.source, option="units"))
            else:
                warnings.append(f"{text}, far for a hand-held tool. {advice} If not, give --units m.")
            break
    return problems, warnings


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
    """Names the unit, if one would make a motion about this many times the usual size or duration."""
    if not 0 < ratio < math.inf:
        return None
    miss, unit = min((abs(math.log(ratio / factor)), unit) for factor, unit in _MULTIPLES[quantity].items())
    return f"{quantity} seems to be in {unit}." if miss < math.log(6) else None


def likely_time_unit(step: float, start: float) -> str | None:
    """The unit in which this step between frames would be an ordinary one, if not seconds."""

    def oddness(unit: str) -> tuple[bool, float]:
        is_date = 0 < start * SECONDS[unit] - _YEAR_2000[unit] < _CENTURY
        return not is_date, abs(math.log(step * SECONDS[unit] / _USUAL_STEP))

    return min(
        (unit for unit in _YEAR_2000 if 0.5e-3 <= step * SECONDS[unit] < 0.5), key=oddness, default=None
    )


def unit_advice(unit: str) -> str:
    return f"It is probably in {_NAMES[unit]}: if so, give {'--units' if unit in METRES else '--time-units'} {unit}."


def usual_step(time: Float64) -> float | None:
    steps = np.diff(time[np.isfinite(time)])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else None
