"""The default recipe's measures, in a trainee's words."""

import math
from typing import NamedTuple

from surgsdk.model.traits import Trait
from surgsdk.reports.recording.names import is_gripper
from surgsdk.reports.recording.standings import Metric

_DEGREES = 180 / math.pi
_LOOK = "Watch how the experts do it"


class Words(NamedTuple):
    """How a measure is shown, and the advice where it costs points above the experts' range, or below it."""

    metric: Metric
    above: str = _LOOK
    below: str = _LOOK


_FLOW, _DIRECT, _LINE = "Keep moving", "Take a more direct path", "Hold your line"
_WIDER, _CLOSER = "Use as much room as the experts", "Work in a smaller space"
_SHALLOWER = "Cut less deep"
WORDS = {
    "time": Words(Metric("Time at work", "s", 1), "Work towards a quicker finish"),
    "hesitation": Words(Metric("Time nearly still, in all", "s", 1), _FLOW),
    "path": Words(Metric("Distance travelled", "cm", 100), _DIRECT),
    "winding": Words(Metric("Distance travelled, over the working radius", "times", 1), _DIRECT),
    "size": Words(Metric("Working radius", "cm", 100), _CLOSER, _WIDER),
    "breadth": Words(Metric("Breadth of the path, beside its size", "%", 100)),
    "depth": Words(Metric("Depth of the path, beside its size", "%", 100)),
    "reach": Words(Metric("Furthest from the start", "cm", 100), _CLOSER, _WIDER),
    "chord": Words(Metric("Distance from start to end", "cm", 100)),
    "pace": Words(Metric("Speed on the move", "cm/s", 100), "Slow down", "Move with more purpose"),
    "idle": Words(Metric("Time idle, in all", "s", 1), _FLOW),
    "unevenness": Words(Metric("Speeding up and slowing down", "times its pace", 1), "Keep an even pace"),
    "tremor": Words(Metric("Tremor", "mm", 1000), "Steady your hand"),
    "wobble": Words(
        Metric("Straying from its usual angle", "degrees", _DEGREES), "Change the tool's angle less"
    ),
    "cornering": Words(Metric("Speed in the bends, beside its pace", "%", 100)),
    "sharpness": Words(Metric("Sharpness of the bends", "", 1)),
    "swerve": Words(Metric("Swerving from a smooth line", "mm", 1000), _LINE),
    "turning": Words(
        Metric("Changes of direction", "full turns", 1 / math.tau), "Plan each move, and make it once"
    ),
    "curvature": Words(
        Metric("Curving of the path", "degrees per cm", _DEGREES / 100), "Make fewer small corrections"
    ),
    "rotation": Words(
        Metric("Rotation of the wrist", "degrees", _DEGREES), "Turn the wrist only as far as needed"
    ),
    "coordination": Words(Metric("Correlation of the speeds", "", 1), below="Use both hands together"),
    "spreading": Words(Metric("Variation of the distance apart", "%", 100)),
    "stretch": Words(Metric("Furthest apart, beside the usual", "%", 100)),
    # Against a target.
    "offset": Words(Metric("Distance from the planned line", "mm", 1000), "Stay on the planned line"),
    "plunge": Words(Metric("Greatest depth", "mm", 1000), _SHALLOWER),
    "cut_depth": Words(Metric("Mean depth", "mm", 1000), _SHALLOWER, "Cut as deep as the experts"),
    "uncut": Words(Metric("Length of the line left uncut", "mm", 1000), "Cut the whole line"),
    "overshoot": Words(
        Metric("Overshoot, apart from sway at rest", "mm", 1000), "Stay between the ends of the line"
    ),
    "backtracking": Words(Metric("Share of the cut made backwards", "%", 100), "Cut forwards, in one pass"),
    "blade_angle": Words(
        Metric("Blade's angle to the normal", "degrees", _DEGREES), "Hold the blade more upright"
    ),
    "lean": Words(Metric("Sideways lean", "degrees", _DEGREES), "Do not lean the blade sideways"),
    # An extra channel's, in its own units.
    "travel": Words(Metric("Total change", "", 1)),
    "briskness": Words(Metric("Speed of change", "per second", 1)),
    "level": Words(Metric("Usual level", "", 1)),
    "highest": Words(Metric("Highest level", "", 1)),
    "lowest": Words(Metric("Lowest level", "", 1)),
}
_GRIPPING = Words(Metric("Opening and closing, in all", "", 1), "Grasp once, and keep hold")
_VEERING = Words(Metric("Changes of direction", "degrees", _DEGREES), _LINE)


def words_of(trait: Trait, high: float) -> Words:
    """`high` is the top of the experts' range: where they make less than a full turn, the task is one stroke."""
    if trait.name == "turning" and high < math.tau:
        return _VEERING
    return _GRIPPING if trait.name == "travel" and is_gripper(trait.extra or "") else WORDS[trait.name]
