"""MiniRocket with ridge regression: the strongest general method for time series that we know on such data."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import butter, sosfiltfilt
from scipy.spatial.transform import Rotation

from benchmarks.accuracy.protocols import ratings_of, recordings_of
from surgsdk import Trajectory
from surgsdk.arrays import Float64
from surgsdk.training.examples import Example

_STEPS = 128
_RATE, _CUTOFF = 60, 6  # hertz


def _at(where: Float64, known: Float64, columns: Float64) -> Float64:
    return np.array([np.interp(where, known, column) for column in columns])


def _columns(recording: Trajectory) -> tuple[Float64, Float64, Float64]:
    """Of tracked frames: times, positions from where the first tool began, and extras."""
    kept = recording.valid.all(1) & np.isfinite(recording.position).all((1, 2))
    kept |= not kept.any()
    position = np.nan_to_num(recording.position[kept] - recording.position[kept][0, 0])
    extras = np.reshape([*recording.extras.values()], (-1, len(recording)))
    return recording.time[kept], position.reshape(len(position), -1).T, extras[:, kept]


def _in_time(recording: Trajectory) -> Float64:
    """Positions, extras and rotations."""
    time, position, extras = _columns(recording)
    steps = np.linspace(time[0], time[-1], _STEPS)
    series = [_at(steps, time, np.vstack([position, extras]))]
    if recording.rotation is not None:
        series.append(_at(steps, recording.time, recording.rotation.reshape(len(recording), -1).T))
    return np.vstack(series)


def _along_the_path(recording: Trajectory) -> Float64:
    """Positions, headings, roots of speeds and extras, with the first tool's chord turned onto x."""
    time, position, extras = _columns(recording)
    grid = np.linspace(time[0], time[-1], max(16, int((time[-1] - time[0]) * _RATE)))
    smooth = sosfiltfilt(butter(2, _CUTOFF, fs=_RATE, output="sos"), _at(grid, time, position))
    poses = smooth.T.reshape(len(grid), -1, 3)
    turn = Rotation.align_vectors([1, 0, 0], poses[-1, 0] - poses[0, 0] + 1e-9)[0]
    poses = poses @ turn.as_matrix().T
    velocity = np.gradient(poses, axis=0) * _RATE
    speed = np.linalg.norm(velocity, axis=2, keepdims=True) + 1e-9
    channels = np.concatenate([poses, velocity / speed, np.sqrt(speed)], axis=2).reshape(len(grid), -1).T
    path = speed[:, 0, 0].cumsum()
    return _at(np.linspace(path[0], path[-1], _STEPS), path, [*channels, *_at(grid, time, extras)])


VIEWS = {"in time": _in_time, "along the path": _along_the_path}


def rocket_scores(training: Sequence[Example], held_out: Sequence[Example], view: str, seed: int) -> Float64:
    from aeon.transformations.collection.convolution_based import MiniRocket
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    known, unknown = (np.array([*map(VIEWS[view], recordings_of(part))]) for part in (training, held_out))
    mean, deviation = known.mean((0, 2), keepdims=True), known.std((0, 2), keepdims=True) + 1e-9
    model = make_pipeline(MiniRocket(random_state=seed), StandardScaler(), RidgeCV(np.logspace(-1, 6, 15)))
    model.fit((known - mean) / deviation, ratings_of(training))
    return model.predict((unknown - mean) / deviation).clip(0, 10)
