"""What hands and trackers do to a recording with evenly spaced frames."""

import numpy as np
from samples import changed, rows
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation


def retimed(trajectory, chosen):
    """These frames, at the recording's own rate."""
    return changed(rows(trajectory, chosen), time=np.arange(len(chosen)) * np.diff(trajectory.time).mean())


def moved(trajectory, offsets):
    return changed(trajectory, position=trajectory.position + np.reshape(offsets, (len(trajectory), -1, 3)))


def turned(trajectory, vectors):
    turns = Rotation.from_rotvec(np.broadcast_to(vectors, trajectory.position.shape).reshape(-1, 3))
    rotation = turns * Rotation.from_quat(trajectory.rotation.reshape(-1, 4))
    return changed(trajectory, rotation=rotation.as_quat().reshape(trajectory.rotation.shape))


def middle(trajectory):
    """The frame in which the first tool is halfway along its path."""
    path = np.linalg.norm(
        np.diff(gaussian_filter1d(trajectory.position[:, 0], 9, axis=0), axis=0), axis=1
    ).cumsum()
    return int(np.searchsorted(path, path[-1] / 2))


def waiting(trajectory, seconds, metres, seed=0):
    count, last = round(seconds / np.diff(trajectory.time).mean()), len(trajectory) - 1
    frames = np.arange(-count, last + count + 1)
    long = retimed(trajectory, frames.clip(0, last))
    sway = gaussian_filter1d(
        np.random.default_rng(seed).normal(size=long.position.shape), count / seconds / 6, axis=0
    )
    ease = np.minimum(3 * np.abs(frames - frames.clip(0, last)) * seconds / count, 1)
    return moved(long, sway / sway.std() * metres * ease[:, None, None])


def jittery(trajectory, metres, seed=0):
    return moved(trajectory, np.random.default_rng(seed).normal(0, metres, trajectory.position.shape))


def held(trajectory, frames):
    return retimed(trajectory, np.arange(len(trajectory)) // frames * frames)


def recentred(trajectory, metres, radians=0.0):
    """Halfway, the room is shifted, and turned about a point half a metre away."""
    after = (np.arange(len(trajectory)) >= middle(trajectory))[:, None, None]
    head = trajectory.position[0, 0] + [0, 0.3, 0.4]
    position = Rotation.from_rotvec([0, radians, 0]).apply(trajectory.position.reshape(-1, 3) - head) + head
    position = position.reshape(trajectory.position.shape) + np.array([metres, 0, 0])
    shifted = changed(trajectory, position=np.where(after, position, trajectory.position))
    return turned(shifted, after * [0, radians, 0])


def frozen(trajectory, frames):
    chosen = np.arange(len(trajectory))
    chosen[middle(trajectory) :][:frames] = middle(trajectory)
    return retimed(trajectory, chosen)


def smoothed(trajectory, frames):
    return changed(
        trajectory, position=gaussian_filter1d(trajectory.position, frames, axis=0, mode="nearest")
    )


def shaky(trajectory, metres):
    phases = 2 * np.pi * trajectory.time[:, None] * [7.7, 9.1, 10.3]
    return moved(trajectory, np.sqrt(2) * metres * np.sin(phases))


def wobbly(trajectory, radians):
    return turned(trajectory, radians * np.sin(7 * trajectory.time)[:, None, None] * [0.6, 0, 0.8])


def detouring(trajectory, metres):
    bump = np.exp(-np.square((trajectory.time - trajectory.time[middle(trajectory)]) / 0.15))
    return moved(trajectory, metres * bump[:, None] * [0, 1, 0])


def hesitating(trajectory, seconds):
    at, count = middle(trajectory), round(seconds / np.diff(trajectory.time).mean())
    return retimed(trajectory, np.r_[:at, [at] * count, at : len(trajectory)].astype(int))


def left_handed(trajectory):
    """In a mirror, and with the hands swapped."""

    def other(name):
        return name.replace("left", "#").replace("right", "left").replace("#", "right")

    order = [trajectory.tools.index(other(tool)) for tool in trajectory.tools]
    rotation = None if trajectory.rotation is None else trajectory.rotation[:, order] * [1, -1, -1, 1]
    extras = {name: trajectory.extras[other(name)] for name in trajectory.extras}
    return changed(
        trajectory, position=trajectory.position[:, order] * [-1, 1, 1], rotation=rotation, extras=extras
    )


def joined(trajectories, rest):
    """One after the other, each starting where the last ended, this many seconds later."""
    time, position = [trajectories[0].time], [trajectories[0].position]
    for each in trajectories[1:]:
        time.append(each.time - each.time[0] + time[-1][-1] + rest)
        position.append(each.position - each.position[0] + position[-1][-1])
    first = trajectories[0]
    return changed(
        first,
        time=np.concatenate(time),
        position=np.concatenate(position),
        rotation=None if first.rotation is None else np.concatenate([each.rotation for each in trajectories]),
        valid=None,
        extras={name: np.concatenate([each.extras[name] for each in trajectories]) for name in first.extras},
    )
