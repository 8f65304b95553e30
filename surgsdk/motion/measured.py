"""The default recipe's measures of a recording, where there is no model to say how to take them."""

from collections.abc import Iterable

import numpy as np

from surgsdk.model.inputs import MEASURES, Inputs, Tool
from surgsdk.trajectory import Trajectory

_RESTING_METRES = 0.003
_RESTING_RANGE = 0.15  # of an extra channel's


def measuring_inputs(tools: Iterable[Tool], extras: Iterable[str], trajectory: Trajectory) -> Inputs:
    """Extra channels that count up, or that are often missing, are left out."""
    ranges = {}
    for name in extras:
        values = trajectory.extras.get(name, np.empty(0))
        values = values[np.isfinite(values)]
        changes = np.diff(values)
        if len(values) > 0.9 * len(trajectory) and (changes < 0).any():
            ranges[name] = np.clip(_RESTING_RANGE * np.ptp(values), 1e-12, 1e12)
    resting = np.array([_RESTING_METRES, *ranges.values()], np.float32)
    return Inputs(tuple(tools), tuple(ranges), view=MEASURES, steps=1, resting=resting)
