"""Simulated procedures by four arms with two grippers, and a default model of them."""

from functools import cache

import numpy as np

import surgsdk
from benchmarks.speed.models import patient
from surgsdk.simulate import ProcedureFaults, ProcedureStyle, simulate_procedure, simulate_procedures
from surgsdk.training.examples import Example
from surgsdk.training.options import Options
from surgsdk.training.train import train

_PEOPLE, _ATTEMPTS = 8, 5
_RINGS = 21  # which take the median attempt about three minutes
_SECONDS_FOR_A_RING = 4  # at the least


@cache
def examples() -> list[Example]:
    attempts = simulate_procedures(_PEOPLE, 1, _ATTEMPTS, seed=20, rings=_RINGS, console=True)
    return [Example(each.trajectory, each.score / 10, who) for who, _, _, each in attempts]


@cache
def scorer() -> surgsdk.Scorer:
    return surgsdk.Scorer.load(patient(train(examples(), Options(progress=False))))


def trial(seconds: float, seed: int = 0) -> surgsdk.Trajectory:
    """The first seconds of a long attempt, by someone who is not among the examples."""
    random, rings = np.random.default_rng(seed), int(seconds / _SECONDS_FOR_A_RING) + 1
    faults, style = ProcedureFaults.draw(0.5, random, rings), ProcedureStyle.draw(random)
    whole = simulate_procedure(faults, style, seed, rings=rings, console=True).trajectory
    return whole.between(0, seconds)
