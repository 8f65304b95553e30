"""Which units a recording is probably in, where seconds and metres make no sense."""

import math

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.trajectory import Trajectory

METRES = {"m": 1.0, "cm": 1e-2, "mm": 1e-3, "in": 0.0254}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "ticks": 1e-7, "days": 86400.0}

_SPRINT = 12  # m/s, which nobody keeps up
_REACH = 3  # metres, beyond which a hand-held tool does not go
_USUAL_STEP = 1 / 60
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


def likely_time_unit(step: float, start: float) -> str | None:
    """The unit in which this step between frames would be an ordinary one, if not seconds."""

    def oddness(unit: str) -> tuple[bool, float]:
        is_date = 0 < start * SECONDS[unit] - _YEAR_2000[unit] < _CENTURY
        return not is_date, abs(math.log(step * SECONDS[unit] / _USUAL_STEP))

    return min(
        (unit for unit in _YEAR_2000 if 0.5e-3 <= step * SECONDS[unit] < 0.5), key=oddness, default=None
    )


def unit_advice(unit: str, option: str) -> str:
    return f"It is probably in {_NAMES[unit]}: if so, give {option} {unit}."


def doubtful_units(
    trajectory: Trajectory, units: str | None, time_units: str | None, rate: float | None
) -> tuple[list[str], list[str]]:
    """Problems and warnings, judged by what people can do. A model judges more finely, by its own data."""
    problems, warnings = [], []
    time, step = trajectory.time, usual_step(trajectory.time)
    # A file's own times win over --rate, which then vouches for nothing.
    is_declared = time_units or (rate and step and step * rate < 2)
    if step and (unit := likely_time_unit(step, time[0])) and not is_declared:
        counting = " If it counts frames, give --column frame=time --rate HZ." if step == 1 else ""
        problems.append(f"has a frame every {step:.4g} s. {unit_advice(unit, '--time-units')}{counting}")
        time = time * SECONDS[unit]
    for tool, name in enumerate(() if units else trajectory.tools):
        position, when = trajectory.position[trajectory.valid[:, tool], tool], time[trajectory.valid[:, tool]]
        if len(when) < 2 or when[-1] == when[0]:
            continue
        extent = np.linalg.norm(np.ptp(position, axis=0))
        speed = np.linalg.norm(np.diff(position, axis=0), axis=1).sum() / (when[-1] - when[0])
        if extent > _REACH:
            advice = unit_advice("mm" if extent > 15 * _REACH or speed > 2 * _SPRINT else "cm", "--units")
            text = f"{name} moves across {extent:.3g} m at {speed:.3g} m/s"
            if speed > _SPRINT:
                problems.append(f"{text}. {advice}")
            else:
                warnings.append(f"{text}, far for a hand-held tool. {advice} If not, give --units m.")
            break
    return problems, warnings


def usual_step(time: Float64) -> float | None:
    steps = np.diff(time[np.isfinite(time)])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else None
