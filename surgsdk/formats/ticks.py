"""Times from a clock that ticks too seldom for its frames, as with two decimals or Unity's Time.fixedTime.

Such times add false jerk. The same uneven steps may also be true, where frames were dropped; the motion tells.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from surgsdk.arrays import Float64, Int64

_FINEST_TICKS = (0.005, 2**-8)  # seconds: of decimal clocks, and of binary ones such as a 32-bit float
_COARSEST_TICK = 0.11
_SLACK = 1e-4  # seconds by which a time may miss its tick
_STRETCH = 32  # frames, over which the rate is judged
_WINDOW = 6  # frames, over which a tool's path is close to a cubic
_LONG_WINDOW = 10  # frames, over which it is close to a parabola, but for tremor
_MOST_WINDOWS = 2000
_SLOW_STEP = 1 / 35  # seconds; between slower frames, tremor can mimic a fault of the clock


def coarse_tick(time: Float64) -> float | None:
    """The tick of the clock, if the frames keep a steady rate that it cannot express."""
    if len(time) <= _STRETCH:
        return None
    first, second, third = time[:3].tolist()
    last = float(time[-1])
    if abs((second - first) * (len(time) - 1) / ((last - first) or 1) - 1) < 1e-3:
        return None  # evenly spaced: the usual answer, reached quickly
    for finest in _FINEST_TICKS:
        if all(abs(math.remainder(t - first, finest)) < _SLACK for t in (second, third, last)):
            counts = np.round((time - first) / finest)
            if np.abs(time - first - counts * finest).max() < _SLACK and counts[-1]:
                factor = int(np.gcd.reduce(counts.astype(np.int64)))
                tick = factor * finest
                return tick if tick < _COARSEST_TICK and _falls_between_ticks(counts / factor) else None
    return None


def _falls_between_ticks(ticks: Float64) -> bool:
    stretches = ticks[_STRETCH:] - ticks[:-_STRETCH]
    usual, step = np.median(stretches), np.median(np.diff(ticks))
    is_steady = np.mean(np.abs(stretches - usual) <= 1) > 0.5
    return bool(is_steady and step < 4 and usual != _STRETCH * step)


def even_clock(time: Float64, tick: float) -> Float64 | None:
    """The evenly spaced times that round to these, if there are any."""
    frames, elapsed = np.arange(len(time)), time - time[0]
    step = np.polyfit(frames, elapsed, 1)[0]
    even: Float64 = frames * step
    return time[0] + even if np.ptp(elapsed - even) < 1.25 * tick else None


def motion_belies_times(time: Float64, position: Float64, tick: float, is_even: bool) -> bool:
    """Whether the tools clearly move by the frame, and not by these times. `is_even` if `even_clock` fits."""
    if is_even:
        position = np.where((position != 0) & (np.abs(position) < 1e20), position, np.nan)  # a lost tool
        moves_in_no_time = (np.abs(np.diff(position, axis=0)) > 0).any(1)[np.diff(time) == 0]
        if 2 * moves_in_no_time.sum() > max(len(moves_in_no_time), 6) or _zigzags(time, position, tick):
            return True
    return _is_smoother_by_frame(time, position, tick)


def _windows(time: Float64, tick: float, size: int) -> Int64:
    """The frames of each window whose steps differ by one tick. Rounding does no more; the rest are real gaps."""
    spread = np.ptp(sliding_window_view(np.diff(time), size - 1), axis=1)
    starts = np.flatnonzero(np.round(spread / tick) == 1)
    return starts[:: len(starts) // _MOST_WINDOWS + 1, None] + np.arange(size)


def _zigzags(time: Float64, position: Float64, tick: float) -> bool:
    """Whether the path has the very zigzag that rounding would give it, which shows through a tracker's jitter."""
    windows = _windows(time, tick, _LONG_WINDOW)
    windows = windows[(windows[:, 0] >= _WINDOW) & (windows[:, -1] + _WINDOW < len(time))]
    # The velocity comes from frames outside the window, so that the two share no jitter.
    before, after = windows[:, :1] - _WINDOW, windows[:, -1:] + _WINDOW
    velocity = (position[after] - position[before]) / (after - before)[..., None]
    found = _misfit(time[windows], position[windows] - position[windows[:, :1]], 2)
    expected = _misfit(time[windows], np.arange(_LONG_WINDOW)[:, None] * velocity, 2)
    expected[np.isnan(found)] = np.nan
    blocks = windows[:, 0] // (_LONG_WINDOW + 2)  # windows overlap, and these hardly do
    agreement, energy = (np.bincount(blocks, np.nansum(expected * x, (1, 2))) for x in (found, expected))
    share = agreement.sum() / energy.sum()  # 1 for rounded times, and 0 for true ones
    # A heavy block pulls the share its own way, which hides that part of its miss.
    error = np.linalg.norm((agreement - share * energy) / (energy.sum() - energy))
    return bool(share > 3.5 * error and abs(share - 1) < 0.25 + 2 * error)


def _is_smoother_by_frame(time: Float64, position: Float64, tick: float) -> bool:
    """Noise favours neither, and tremor does not mislead it."""
    windows = _windows(time, tick, _WINDOW)
    moves = position[windows] - position[windows[:, :1]]
    by_time, by_frame = (np.nansum(_misfit(x, moves, 3) ** 2, (1, 2)) for x in (time[windows], 1.0 * windows))
    gain = (by_time - by_frame) / (by_time + by_frame)  # NaN where a tool is lost or still
    gain = gain[np.isfinite(gain)]
    independent = len(gain) / (_WINDOW / 2)  # the windows overlap
    least = 0.5 if np.diff(time).mean() > _SLOW_STEP else 0
    return independent > 3 and bool(gain.mean() > least + 3 * gain.std() / math.sqrt(independent))


def _misfit(clock: Float64, moves: Float64, degree: int) -> Float64:
    """For each window, the part of the moves that no polynomial in this clock explains."""
    basis = np.linalg.qr((clock - clock[:, :1])[..., None] ** np.arange(degree + 1), mode="complete")[0]
    return np.asarray(basis[..., degree + 1 :].swapaxes(1, 2) @ moves)
