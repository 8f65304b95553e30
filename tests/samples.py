"""Simulated recordings and stored models, for any test."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np

from surgsdk import Result, Scorer, Trajectory
from surgsdk.simulate import Faults, Style, simulate_cohort, simulate_cut
from surgsdk.training.examples import Example

ROOT = Path(__file__).parents[1]


def stored_model(name):
    return ROOT / "tests/models" / f"{name}.surgmodel"


@functools.cache
def cut(seed=0, rate=90):
    """By a hand that does not wait, and a tracker with no jitter."""
    random = np.random.default_rng(seed)
    faults, style = Faults.draw(0.6, random), replace(Style.draw(random), waiting=0, sway=0, jitter=0)
    return simulate_cut(faults, style, seed, rate).trajectory


@functools.cache
def cohort(participants, cuts_each, seed=0):
    return [
        Example(c.trajectory, c.score / 10, name)
        for name, c in simulate_cohort(participants, cuts_each, seed)
    ]


def changed(trajectory, **fields):
    return Trajectory(**vars(trajectory) | fields)


def rows(trajectory, chosen):
    """The trajectory with only these frames, in this order."""
    arrays = {name: getattr(trajectory, name) for name in ("time", "position", "rotation", "valid")}
    extras = {name: values[chosen] for name, values in trajectory.extras.items()}
    return changed(trajectory, extras=extras, **{n: a[chosen] for n, a in arrays.items() if a is not None})


def attempt(score, reach=3, calibrated=True):
    """A result with only what pooling reads."""
    interval = max(score - reach, 0), min(score + reach, 10)
    return Result(score, interval, None, None, 0, 0, None, calibrated)


def scorer_with(pooling, scale=None):
    """The bundled model, with these in place of its own."""
    model = Scorer.load("cut").model
    return Scorer.load(replace(model, pooling=pooling, provenance=replace(model.provenance, scale=scale)))
