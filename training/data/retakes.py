"""Other takes of one motion, to teach a model which differences should change or refuse a score."""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from surgsdk.arrays import Float64, Int64
from surgsdk.model.traits import Outline
from surgsdk.motion.tracking import tracked
from surgsdk.trajectory import Trajectory

_RATES = (60, 120)
_MOMENT = 1 / 50  # seconds
_MOST_SLOWING = 3
_MOST_TREMOR = 0.003  # metres
_MOST_WOBBLE = 0.15  # in each part of a quaternion
_SHORTEST_SHARE = 0.4
_MOST_WANDERING = 0.12  # as a share of the motion's size
_DECOY_HERTZ = (0.1, 2)
_DECOY_STEEPNESS = (1, 6)  # of the spectrum above that: from a random walk's to a smooth glide's
_SECONDS_FOR_A_TAKE = 6  # a longer recording is worth several
_FEWEST_TAKES = 4
_MOST_JITTER = 0.001  # metres, and so is the rounding
_SLOW_TRACKER = 30  # hertz
_JITTER_SHARE = 0.05  # of the motion's size: no one would track it with worse


def sample_of(outlines: Sequence[Outline], count: int, random: np.random.Generator) -> Int64:
    """The indices of about this many recordings to take again, or of fewer where they are long."""
    seconds = np.median([outline.duration for outline in outlines])
    count = max(_FEWEST_TAKES, int(count * min(1, _SECONDS_FOR_A_TAKE / seconds)))
    return np.resize(random.permutation(len(outlines)), count)


def other_trackers(trajectory: Trajectory, size: float, random: np.random.Generator) -> Iterator[Trajectory]:
    """The same motion with jitter, with three decimals, and from a tracker that is slower than its logger."""
    coarseness = min(_MOST_JITTER, _JITTER_SHARE * size)
    noisy, rounded = retake(trajectory, random), retake(trajectory, random)
    with np.errstate(all="ignore"):  # lost poses may hold anything
        noise = random.normal(0, random.uniform(0.3, 1) * coarseness, noisy.position.shape)
        noisy.position += noise * (noisy.position != noisy.position[0]).any(0)
        rounded.position = np.round(rounded.position / coarseness) * coarseness
    yield from (noisy, rounded)
    start, clock = trajectory.time[0], _clock(0, trajectory.duration, random)
    yield _sampled(trajectory, start + np.floor(clock * _SLOW_TRACKER) / _SLOW_TRACKER, clock)


def retake(trajectory: Trajectory, random: np.random.Generator) -> Trajectory:
    """At another rate, and begun and ended a moment apart."""
    time = trajectory.time
    # Where frames are sparse, a moment is at least the time to the next one.
    moments = np.diff(time)[[0, -1]].clip(_MOMENT, trajectory.duration / 8)
    start, end = time[[0, -1]] + random.uniform(-0.5, 1.5, 2).clip(0, 1) * moments * [1, -1]
    clock = _clock(start, end, random)
    return _sampled(trajectory, clock, clock)


def clumsier(trajectory: Trajectory, size: float, random: np.random.Generator) -> Trajectory:
    """Slower, partly through a stop on the way; shorter, shakier and less straight; and still the same task."""
    delay = random.uniform(0, _MOST_SLOWING - 1) * trajectory.duration
    stop, share = delay * np.clip(random.uniform(-1, 1.5), 0, 1), random.uniform()
    moving = trajectory.duration + delay - stop
    clock = _clock(0, moving + stop, random)
    progress = (clock - (clock - share * moving).clip(0, stop)) / moving
    take = _sampled(trajectory, trajectory.time[0] + progress * trajectory.duration, clock)

    def waves(amplitude: float, hertz: tuple[float, float], like: Float64) -> Float64:
        cycles = random.uniform(*hertz, like.shape[1:]) * take.time[:, None, None] + random.uniform(
            size=like.shape[1:]
        )
        return np.asarray(random.uniform(0, amplitude) * np.sin(2 * np.pi * cycles))

    slowly = (1 / take.duration, 4 / take.duration)
    start = take.position[take.valid.all(1).argmax()]
    reach = min(1.0, random.uniform(_SHORTEST_SHARE, 2))
    unsteadiness = waves(_MOST_TREMOR, (4, 11), take.position) + waves(
        _MOST_WANDERING * size, slowly, take.position
    )
    moves = (take.position != start).any(0)  # a pen on paper stays on the paper
    with np.errstate(all="ignore"):
        take.position = start + reach * (take.position - start + moves * unsteadiness)
    if take.rotation is not None:
        take.rotation = take.rotation + waves(_MOST_WOBBLE, slowly, take.rotation)
    return take


def decoy(trajectory: Trajectory, random: np.random.Generator) -> Trajectory:
    """No attempt at the task: each tool wanders at random, though where it was, as long and as far."""
    take, length = copy(trajectory), 2 ** (len(trajectory) - 1).bit_length()
    hertz = np.fft.rfftfreq(length, take.duration / len(take))[:, None, None]
    corner = np.exp(random.uniform(*np.log(_DECOY_HERTZ)))
    spectrum = random.standard_normal((len(hertz), len(take.tools), 6)).view(complex)
    path = np.fft.irfft(
        spectrum / (1 + (hertz / corner) ** random.uniform(*_DECOY_STEEPNESS)), length, axis=0
    )
    path = path[: len(take)] - path[: len(take)].mean(0)
    own = take.position[tracked(take).all(1)]
    if random.integers(2):  # half of them are as flat or as narrow too, which must not be all that tells
        path *= own.std(0) + 1e-9
    take.position = own.mean(0) + path * np.sqrt(own.var(0).sum(1) / path.var(0).sum(1))[:, None]
    return take


def _clock(start: float, end: float, random: np.random.Generator) -> Float64:
    return np.linspace(start, end, 2 + int((end - start) * random.uniform(*_RATES)))


def _sampled(trajectory: Trajectory, times: Float64, clock: Float64) -> Trajectory:
    """The poses that it had at `times`, as if at those of the `clock`."""
    time = trajectory.time
    after = np.searchsorted(time, times, "right").clip(1, len(time) - 1)
    share = (times - time[after - 1]) / np.maximum(time[after] - time[after - 1], 1e-9)

    def between(before: np.ndarray, following: np.ndarray) -> np.ndarray:
        return np.asarray(before + (following - before) * share.reshape(-1, *[1] * (before.ndim - 1)))

    good = tracked(trajectory)
    rotation = trajectory.rotation
    with np.errstate(all="ignore"):  # lost poses may hold anything
        if rotation is not None:
            signs = np.sign((rotation[after - 1] * rotation[after]).sum(-1, keepdims=True))
            rotation = between(rotation[after - 1], signs * rotation[after])
        position = between(trajectory.position[after - 1], trajectory.position[after])
        extras = {
            name: between(values[after - 1], values[after]) for name, values in trajectory.extras.items()
        }
    return Trajectory(
        clock,
        position,
        rotation,
        good[after - 1] & good[after],
        trajectory.tools,
        extras,
        target=trajectory.target,
    )
