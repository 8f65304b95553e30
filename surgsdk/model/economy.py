"""Economy of motion: what tells skill in a procedure before any rating is seen."""

from collections.abc import Sequence

import numpy as np

from surgsdk.arrays import Float64, Int64
from surgsdk.model.hinges import Costs, total
from surgsdk.model.traits import Trait, named

REACH = 3.0  # standard deviations, beyond which being better earns no more
LEAST_SPREAD = 0.05  # of a standardised measure that varies, since its gain has a limit

_ECONOMY = {"time": 1, "turning": 1, "curvature": 1, "rotation": 1, "travel": 1, "coordination": -1}
# In radians. A stroke or a kick turns through about 3, a traced star 16, and a surgical task over 50.
_LEAST_PROCEDURE_TURNING = 30


def is_procedure(traits: Sequence[Trait], measures: Float64) -> bool:
    """Whether these rows of raw measures are of many movements, whose order is free, and not of one stroke."""
    turning = measures[:, named(traits, "turning", scale=1)]
    return bool(np.median(turning.mean(1)) > np.log(_LEAST_PROCEDURE_TURNING))


def economy(traits: Sequence[Trait], values: Float64) -> Costs:
    """The index, with a mean of 0 and a standard deviation of 1 over these rows of standardised measures."""
    parts = [standard(values, slope(values, named(traits, name), side)) for name, side in _ECONOMY.items()]
    return standard(values, total(parts))


def slope(values: Float64, measures: Int64, side: float) -> Costs:
    """A cost of 1 for each standard deviation of each of these measures, towards this side."""
    varying = measures[values[:, measures].std(0) > LEAST_SPREAD]
    mean, deviation = values[:, varying].mean(0), values[:, varying].std(0)
    return Costs.of(varying, side, mean - side * REACH * deviation, 1 / deviation)


def standard(values: Float64, costs: Costs) -> Costs:
    return (costs * float(1 / max(costs(values).std(), 1e-6))).centred(values, 0)
