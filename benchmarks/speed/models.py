"""Whole models and simulated recordings for the benchmarks."""

from dataclasses import replace

import numpy as np

import surgsdk
from benchmarks.speed.workloads import Trained, Workload
from surgsdk.model.file import Model
from surgsdk.model.inputs import Inputs, Tool
from surgsdk.simulate import Faults, Style, simulate_cut

RATE = 90.0


def default_model() -> Model:
    return patient(surgsdk.Scorer.load("cut").model)


def patient(model: Model) -> Model:
    """With its limits opened, since it knows only short cuts. The checks still run."""
    unguarded = dict.fromkeys(["trait_gain", "random_slopes"], 0 * model.guards.trait_gain)
    guards = replace(model.guards, shortest=0, longest=1e6, longest_pause=1e6, random_limit=0, **unguarded)
    return replace(model, guards=guards)


def model_of(workload: Workload) -> Model:
    """The workload's network in a model, whose inputs are one position and as many extras as it takes."""
    if isinstance(workload, Trained):
        return workload.model
    model, motion = default_model(), recording(2)
    extras = {f"extra{index}": motion.time for index in range(workload.channels - 3)}
    ones, tools = np.ones(workload.channels, np.float32), (Tool(motion.tools[0], False, -1),)
    inputs = Inputs(tools, tuple(extras), steps=workload.steps, mean=0 * ones[None], gain=ones)
    *_, traits = inputs.motion(surgsdk.Trajectory(motion.time, motion.position, extras=extras)).outline()
    guards = replace(
        model.guards, trait_low=traits, trait_high=traits, trait_gain=0 * traits, random_slopes=0 * traits
    )
    return Model(inputs, workload.network, model.scoring, guards)


def recording(seconds: float, seed: int = 0) -> surgsdk.Trajectory:
    """A simulated cut of this length or, past 10 s, one that goes back and forth."""
    faults = Faults(tremor=0.0003, drift=0.002, wobble=0.05)
    cut = simulate_cut(faults, Style(pace=0.8 * min(seconds, 10)), seed, RATE).trajectory
    frames = np.arange(len(cut))
    order = np.resize(np.concatenate([frames, frames[-2:0:-1]]), round(seconds * RATE))
    return surgsdk.Trajectory(
        np.arange(len(order)) / RATE, cut.position[order], cut.rotation[order], axes=cut.axes
    )
