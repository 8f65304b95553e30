"""How a recording lies against its target: the metrics, and a drawing from above and from the side."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from surgsdk import _runtime
from surgsdk.arrays import Float64
from surgsdk.motion.metrics import TARGET_METRICS, cutting_tool, measure
from surgsdk.motion.tracking import ask
from surgsdk.reports.charts import BLUE, FAINT, MUTED, drawing, svg
from surgsdk.trajectory import Trajectory

_MM, _DEGREES = 1000, 180 / np.pi
# Each one's label, its format, and how many of that unit are in the runtime's.
_SHOWN = {
    "coverage": ("Line covered", "{:.0f}%", 100),
    "distance": ("Distance from the line", "{:.1f} mm", _MM),
    "max_distance": ("Furthest from it", "{:.1f} mm", _MM),
    "overshoot": ("Overshoot", "{:.1f} mm", _MM),
    "depth": ("Mean depth", "{:.1f} mm", _MM),
    "max_depth": ("Greatest depth", "{:.1f} mm", _MM),
    "direction": ("Direction, where 1 is all forwards", "{:.2f}", 1),
    "blade_angle": ("Blade's angle to the normal", "{:.0f}°", _DEGREES),
    "lean": ("Sideways lean", "{:.0f}°", _DEGREES),
    "contact_time": ("Time in contact", "{:.1f} s", 1),
}
_LEAST_SPAN = 0.06  # of the line's length, to each side: a good cut should look straight


@dataclass(frozen=True)
class AgainstTarget:
    """`places` has a row for each step: along the line, above the surface, and to the right, in metres."""

    length: float
    metrics: dict[str, float]
    places: Float64

    @classmethod
    def of(cls, trajectory: Trajectory) -> AgainstTarget | None:
        if trajectory.target is None:
            return None
        tool = cutting_tool(trajectory)
        measured = measure(trajectory)[trajectory.tools[tool]]
        places = ask(lambda motion: _runtime.Motion.unrolled(motion, tool), trajectory)
        metrics = {name: measured[name] for name in TARGET_METRICS if name in measured}
        return cls(trajectory.target.length, metrics, places[:, 1:])

    @property
    def rows(self) -> list[tuple[str, str]]:
        return [
            (label, form.format(factor * self.metrics[name]))
            for name, (label, form, factor) in _SHOWN.items()
            if name in self.metrics
        ]

    def chart(self) -> Markup:
        (along, up, right), length = _MM * self.places.T, _MM * self.length
        least = _LEAST_SPAN * length
        with drawing(3.8) as figure:
            above, side = figure.subplots(2, sharex=True)
            for axes, values, title, label in (
                (above, -right, "From above", "mm to the left"),
                (side, up, "From the side", "mm above the surface"),
            ):
                axes.plot([0, length], [0, 0], "|--", color=MUTED, markersize=14, label="Planned line")
                axes.plot(along, values, color=BLUE, linewidth=2, label="The cut")
                axes.plot(along[0], values[0], "o", color=BLUE, label="Touch-down")
                limits = min(1.15 * values.min(), -least), max(1.15 * values.max(), least)
                axes.set(title=title, ylabel=label, ylim=limits)
            side.axhspan(side.get_ylim()[0], 0, color=FAINT, alpha=0.5, linewidth=0, zorder=0)
            side.set_xlabel("mm along the line")
            figure.legend(*above.get_legend_handles_labels(), loc="outside upper right", ncols=3)
            return svg(figure, "The cut beside its planned line, from above and from the side")
