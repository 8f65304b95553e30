"""What is known of skill before any rating is seen."""

import numpy as np

from surgsdk.arrays import Float64
from surgsdk.model.economy import LEAST_SPREAD, REACH, economy, slope, standard
from surgsdk.model.hinges import Costs, total
from surgsdk.model.traits import Role
from surgsdk.training.costs.table import Table

# The spread of turning, as a logarithm, from which economy counts in full. Among people who are more alike it
# explains less, and stretching their differences over the scale would stretch their trackers' too.
_MIXED_GROUP = 0.25
_UNEVENNESS = 0.35  # beside the two finest swerves, in the prior for a stroke

# Faults that cost this share of the scale, for each factor of e, whatever the ratings say; and much more
# once they pass all that was seen. Braking and setting off are slow, and so steady: a hesitation must cost
# more than that earns.
_UNDOUBTED = {
    "tremor": 0.005,
    "wobble": 0.005,
    "rotation": 0.002,
    "swerve": 0.002,
    "winding": 0.005,
    "hesitation": 0.012,
    # Against a target.
    "offset": 0.005,
    "plunge": 0.005,
    "uncut": 0.005,
    "overshoot": 0.05,
    "backtracking": 0.005,
    "blade_angle": 0.002,
    "lean": 0.005,
}
_IN_PROCEDURES = 0.1  # of those least costs, since the index charges for time and turning already
_COST_BEYOND = 0.35
_ROOM = 0.3  # as a logarithm, between the worst that was seen and the start of that cost
_HARMLESS_TREMOR = 0.0007  # metres: a tracker whose noise is not white shows as much

# Body size and where a tracker is worn scale these, or offset them.
_BUILD = ("path", "size", "reach", "chord", "pace", "level", "highest", "lowest")
_SET_BY_LINE = ("path", "size", "reach", "chord")
_VARIES = 0.2  # the share of its variance that lies within people
_PEOPLE_TO_TELL_BUILD = (20, 40)


def index(table: Table) -> Costs:
    """The prior that suits the action, with a mean of 0 and a standard deviation of up to 1."""
    if table.is_procedure:
        spread = (table.values.std(0) / table.inputs.gain)[table.named("turning")].mean()
        return economy(table.traits, table.values) * min(1.0, float(spread) / _MIXED_GROUP)
    parts = [slope(table.values, table.named("swerve", scale=scale), 1) for scale in (0, 1)]
    parts.append(slope(table.values, table.named("unevenness"), 1) * _UNEVENNESS)
    return standard(table.values, total(parts))


def safeguards(table: Table) -> Costs:
    """What keeps a score falling with a fault that the ratings never met. There are as many for any ratings."""
    measures = table.named(*_UNDOUBTED)
    gain = table.inputs.gain[measures]
    share = np.array([1 if table.traits[measure].scale is None else 1 / 3 for measure in measures]) / gain
    seen = np.vstack([table.values, table.retakes])[:, measures]
    worst = np.maximum(seen.max(0) + _ROOM * gain, REACH)
    harmless = (np.log(_HARMLESS_TREMOR) - table.inputs.mean[0, measures]) * gain
    worst = np.where(np.isin(measures, table.named("tremor")), np.maximum(worst, harmless), worst)
    costs = np.array([_UNDOUBTED[table.traits[measure].name] for measure in measures])
    least = Costs.of(
        measures, 1, seen.min(0) - REACH, costs * share * (_IN_PROCEDURES if table.is_procedure else 1)
    )
    return total([least.centred(table.values, 0), Costs.of(measures, 1, worst, _COST_BEYOND * share)])


def trust(table: Table) -> Float64:
    """From 0 to 1, how far each measure may be believed to show skill, and not the person or the tracker."""
    if table.settled_trust is not None:
        return table.settled_trust
    counts = np.bincount(table.people)
    means = np.array([table.values[table.people == person].mean(0) for person in range(len(counts))])
    within = np.square(table.values - means[table.people]).sum(0) / (table.values.var(0) + 1e-12)
    # Where nobody was recorded twice, only the measures that build is known to sway are doubted.
    varies = (within + _VARIES) / (len(table.values) - len(counts) + 1)
    shares = np.ones(len(varies))
    doubted = np.setdiff1d(np.arange(len(varies)), table.named(*_UNDOUBTED))
    for measures, bounds in (doubted, (0.05, _VARIES)), (table.named(*_BUILD), (_VARIES, 0.5)):
        shares[measures] = np.interp(varies[measures], bounds, (0, 1))
    shares = np.maximum(shares, np.interp(len(counts), _PEOPLE_TO_TELL_BUILD, (0, 1)))
    shares[table.with_role(Role.CONTEXT)] = 0
    shares[table.named("curvature")] = 0  # a stop lowers it, which only the index's cost of time outweighs
    if table.inputs.needs_target:  # the line sets these, and a longer cut must not pass for a better one
        shares[table.named(*_SET_BY_LINE)] = 0
    return np.asarray(shares * (table.values.std(0) > LEAST_SPREAD))
