"""Adds to a failure what the runtime's fixed messages cannot say: where it lies, and its likely cause."""

from contextlib import suppress
from copy import replace

import numpy as np

from surgsdk.errors import Error, Refused
from surgsdk.model.file import Model
from surgsdk.model.inputs import Inputs
from surgsdk.motion.rounding import any_rounding
from surgsdk.motion.units import unit_hint
from surgsdk.reasons import Reason
from surgsdk.trajectory import Trajectory

# In the order of outline.cpp: these, then each tool's, then each extra channel's level.
_SHARED_TRAITS = ("duration", "size", "speed", "noise")
_TOOL_TRAITS = (
    "reach",
    "breadth",
    "depth",
    "winding",
    "roughness",
    "turning",
    "distance from the first tool",
    "motion against the first tool",
)


def diagnose(error: Error, trajectory: Trajectory, model: Model) -> Error:
    time = trajectory.time
    with np.errstate(invalid="ignore", over="ignore"):
        disordered = np.flatnonzero(~np.isfinite(time) | (np.diff(time, prepend=-np.inf) < 0))
    if not isinstance(error, Refused):
        return replace(error, place=f"frame {disordered[0] + 1}") if len(disordered) else error
    if error.reason is Reason.TRACKING_LOST:  # which is what missing rotations look like to the runtime
        try:
            model.inputs.motion(trajectory)
        except Error as cause:
            return cause
        return with_loss(error, trajectory, model.inputs)

    hint = option = None
    typical = model.provenance.typical
    if error.reason is Reason.IMPLAUSIBLE_TIMING and typical:
        hint, option = unit_hint("Time", trajectory.duration / typical.seconds), "time_units"
    if error.reason is Reason.IMPLAUSIBLE_UNITS and typical:
        with suppress(Error):
            size = model.inputs.motion(trajectory).outline()[3]
            hint, option = unit_hint("Position", size / typical.size), "units"
    if error.reason is Reason.UNFAMILIAR_MOTION:
        hint = _oddest_trait(trajectory, model)
    if error.reason is Reason.ROUNDED_POSITIONS:
        tools = [tool.name for tool in model.inputs.tools]
        if text := any_rounding(trajectory, tools, model.guards.coarsest_rounding):
            return replace(error, cause=text)
    return replace(error, cause=f"{error.cause} {hint}", option=option) if hint else error


def with_loss(error: Error, trajectory: Trajectory, inputs: Inputs) -> Error:
    """Where tracking was lost, and there are several tools or channels, says which was missing most."""
    is_loss = isinstance(error, Refused) and error.reason is Reason.TRACKING_LOST
    if not is_loss or len(inputs.tools) + len(inputs.extras) == 1:
        return error
    tracked = inputs.motion(trajectory).tracked()
    missing = {tool.name: 1 - tracked[:, i].mean() for i, tool in enumerate(inputs.tools)}
    missing |= {name: 1 - np.isfinite(trajectory.extras[name]).mean() for name in inputs.extras}
    name = max(missing, key=missing.__getitem__)
    hint = f"{name!r} is missing from {missing[name]:.0%} of the frames."
    return replace(error, cause=f"{error.cause} {hint}") if missing[name] else error


def _oddest_trait(trajectory: Trajectory, model: Model) -> str | None:
    """Names a trait that is reason enough by itself."""
    inputs, guards = model.inputs, model.guards
    traits = inputs.motion(trajectory).outline()[4]
    outside = (traits - traits.clip(guards.trait_low, guards.trait_high)) * guards.trait_gain
    names = [
        *(f"its {trait}" for trait in _SHARED_TRAITS),
        *(f"the {trait} of {tool.name!r}" for tool in inputs.tools for trait in _TOOL_TRAITS),
        *(f"the level of {name!r}" for name in inputs.extras),
    ]
    distance, name = max(zip(outside, names, strict=True), key=lambda pair: abs(pair[0]))
    way = "higher" if distance > 0 else "lower"
    return f"Above all, {name} is far {way} than in training." if abs(distance) > 1 else None
