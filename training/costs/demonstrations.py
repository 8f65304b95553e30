"""Costs from experts' recordings alone: how far an attempt falls short of them."""

import numpy as np

from surgsdk.model.caveats import TYPICAL_DEMONSTRATION
from surgsdk.model.economy import REACH
from surgsdk.model.hinges import Costs, total
from surgsdk.training.costs import priors
from surgsdk.training.costs.table import Table

_COST_OF_ECONOMY = 0.1  # for each standard deviation of the demonstrations
# A few experts are too alike for their spread to measure a stroke by, so these are for each factor of e.
_COST_OF_FAULT = {"swerve": 0.2, "tremor": 0.12, "wobble": 0.08, "hesitation": 0.06, "unevenness": 0.06}
_COST_OF_MISS = {
    "offset": 0.3,
    "plunge": 0.3,
    "uncut": 0.2,
    "overshoot": 0.3,
    "backtracking": 0.1,
    "lean": 0.2,
}
_COST_OF_SHAPE = {"reach": 1.0, "breadth": 0.12}  # on either side of the demonstrations' range
_ROOM = 0.05


def from_experts(table: Table) -> Costs:
    if table.is_procedure:
        return (priors.index(table) * _COST_OF_ECONOMY).centred(table.values, TYPICAL_DEMONSTRATION / 10)
    gain, low, high = table.inputs.gain, table.values.min(0), table.values.max(0)
    parts = []
    of_task = _COST_OF_MISS if table.inputs.needs_target else _COST_OF_SHAPE
    for name, cost in (_COST_OF_FAULT | of_task).items():
        measures = table.named(name)
        weights, room = cost / len(measures) / gain[measures], _ROOM * gain[measures]
        if name not in _COST_OF_SHAPE:
            parts.append(Costs.of(measures, 1, np.minimum(low[measures], -REACH), weights))
        else:
            parts.append(Costs.of(measures, 1, high[measures] + room, weights))
            parts.append(Costs.of(measures, -1, low[measures] - room, weights))
    return total(parts).centred(table.values, TYPICAL_DEMONSTRATION / 10)
