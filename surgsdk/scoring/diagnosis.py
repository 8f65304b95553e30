"""Adds to a failure what the runtime's fixed messages cannot say: where it lies, and its likely cause."""

from contextlib import suppress
from copy import replace

import numpy as np

from surgsdk.errors import Error, Refused
from surgsdk.model.file import Model
from surgsdk.model.inputs import Inputs
from surgsdk.model.traits import outline_of, traits_of
from surgsdk.motion.rounding import any_rounding
from surgsdk.motion.units import unit_hint
from surgsdk.reasons import Reason
from surgsdk.trajectory import Trajectory


def diagnose(error: Error, trajectory: Trajectory, model: Model) -> Error:
    time = trajectory.time
    with np.errstate(invalid="ignore", over="ignore"):
        disordered = np.flatnonzero(~np.isfinite(time) | (np.diff(time, prepend=-np.inf) < 0))
    if model.inputs.needs_target and trajectory.target is None and not isinstance(error, Refused):
        advice = "Give --target FILE, or a target column in the sheet (in Python: target=)."
        return replace(error, cause=f"The model needs a target, the planned line. {advice}", option="target")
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
    if error.reason is Reason.IMPLAUSIBLE_TIMING and typical and "time_units" not in trajectory.declared:
        hint, option = unit_hint("Time", trajectory.duration / typical.seconds), "time_units"
    if error.reason is Reason.IMPLAUSIBLE_UNITS and typical and "units" not in trajectory.declared:
        with suppress(Error):
            size = outline_of(model.inputs, trajectory).size
            hint, option = unit_hint("Position", size / typical.size), "units"
    if error.reason is Reason.UNFAMILIAR_MOTION:
        hint = _oddest_trait(trajectory, model)
    if error.reason is Reason.ROUNDED_POSITIONS:
        tools = [tool.name for tool in model.inputs.tools]
        if text := any_rounding(trajectory, tools, model.guards.coarsest_rounding):
            return replace(error, cause=text)
    return replace(error, cause=f"{error.cause} {hint}", option=option) if hint else error


def with_loss(error: Error, trajectory: Trajectory, inputs: Inputs) -> Error:
    """Where tracking was lost, says how: which of several tools or channels was missing most, or that none was."""
    is_loss = isinstance(error, Refused) and error.reason is Reason.TRACKING_LOST
    if not is_loss:
        return error
    tracked = inputs.motion(trajectory).tracked()
    missing = {tool.name: 1 - tracked[:, i].mean() for i, tool in enumerate(inputs.tools)}
    missing |= {name: 1 - np.isfinite(trajectory.extras[name]).mean() for name in inputs.extras}
    name = max(missing, key=missing.__getitem__)
    if not missing[name]:
        return replace(
            error, cause=f"{error.cause} The frames stop, or a pose freezes, while a tool moves on."
        )
    hint = f"{name!r} is missing from {missing[name]:.0%} of the frames."
    return replace(error, cause=f"{error.cause} {hint}") if len(missing) > 1 else error


def _oddest_trait(trajectory: Trajectory, model: Model) -> str | None:
    """Names a trait that is reason enough by itself."""
    inputs, guards = model.inputs, model.guards
    traits = outline_of(inputs, trajectory).traits
    outside = (traits - traits.clip(guards.trait_low, guards.trait_high)) * guards.trait_gain
    distance, name = max(zip(outside, traits_of(inputs), strict=True), key=lambda pair: abs(pair[0]))
    way = "higher" if distance > 0 else "lower"
    return f"Above all, {name} is far {way} than in training." if abs(distance) > 1 else None
