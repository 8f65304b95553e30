"""Simulated cuts as each engine would give them, in the files that the C and C# test programs read."""

import functools

import numpy as np
from scipy.spatial.transform import Rotation

from platforms.tools import MODEL
from surgsdk import Refused, Scorer, Trajectory
from surgsdk.simulate import (
    Faults,
    Line,
    Misses,
    Style,
    simulate_cohort,
    simulate_cut,
    simulate_incision,
    simulate_session,
)

FRAME = np.dtype([("time", "<f8"), ("position", "<f4", 3), ("rotation", "<f4", 4), ("valid", "<i4")])

RIGHT, UP, FORWARD = np.array([[1, 0, 0], [0, 1, 0], [0, 0, -1]])  # in OpenXR
# Where each engine's X, Y and Z point, and its units in a metre.
ENGINES = {
    "openxr": ([RIGHT, UP, -FORWARD], 1),
    "unity": ([RIGHT, UP, FORWARD], 1),
    "unreal": ([FORWARD, RIGHT, UP], 100),
    "ros": ([FORWARD, -RIGHT, UP], 1),
}
CUTS = 4


@functools.cache
def cut(index, rate=90.0):
    """The first cuts run from middling to good. The second loses tracking for a moment."""
    rng = np.random.default_rng(index)
    simulated = simulate_cut(Faults.draw(0.5 + 0.1 * index, rng), Style.draw(rng), index, rate).trajectory
    if index == 1:
        simulated.valid[100:104] = False
        simulated.position[100:104] = 0
    return simulated


def frames(trajectory, engine="openxr"):
    directions, units = ENGINES[engine]
    basis = np.array(directions, float)
    turned = basis @ Rotation.from_quat(trajectory.rotation[:, 0]).as_matrix() @ basis.T
    rows = np.zeros(len(trajectory), FRAME)
    rows["time"], rows["valid"] = trajectory.time, trajectory.valid[:, 0]
    rows["position"] = units * trajectory.position[:, 0] @ basis.T
    rows["rotation"] = Rotation.from_matrix(turned).as_quat()
    return rows


def as_pushed(trajectory):
    """The trajectory with its poses rounded to the floats that an engine has."""
    rows = frames(trajectory)
    return Trajectory(rows["time"], rows["position"], rows["rotation"], rows["valid"], axes="openxr")


def as_arguments(trajectory):
    """The arguments of JavaScript's push, for each frame."""
    return [[time, xyz.tolist(), xyzw.tolist(), bool(valid)] for time, xyz, xyzw, valid in frames(trajectory)]


@functools.cache
def hundred():
    return [cut.trajectory for _, cut in simulate_cohort(participants=20, cuts_each=5, seed=18)]


def assert_native_scores(found):
    """`found` has each of the hundred's score and interval, or else the reason why it was refused."""
    differences = []
    for answer, native in zip(found, Scorer.load(MODEL).score_many(map(as_pushed, hundred())), strict=True):
        if isinstance(native, Refused):
            assert answer == native.reason
        else:
            differences.append(np.abs(np.subtract(answer, [native.score, *native.interval])).max())
    print(
        f"{differences.count(0)} of {len(differences)} are identical; the largest difference is {max(differences)}"
    )
    assert len(differences) > 90
    # Another C library may round a logarithm or a sine the other way.
    assert np.median(differences) < 1e-5 and max(differences) < 0.01


LINE = Line(bend=0.8, dome=0.4, heading=1.0)


def session():
    """Three incisions along LINE, with fidgeting between them."""
    faults = Faults(), Faults(tremor=0.001, shortfall=0.2), Faults(drift=0.005)
    cuts = [
        simulate_incision(LINE, each, Misses(), Style(), seed).trajectory for seed, each in enumerate(faults)
    ]
    whole, spans = simulate_session([*cuts, cuts[0]], seed=1, break_seconds=3)
    return whole.between(None, spans[-1][0] - 1.5)
