"""Each classical metric beside the range of the best-rated training recordings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from surgsdk.reports.page import figures, number

_LEAST_STRAIGHTNESS = 0.5


@dataclass(frozen=True)
class Metric:
    """How one of the runtime's metrics is shown. `worse` are the sides on which it counts as a fault."""

    label: str
    unit: str
    factor: float
    worse: tuple[str, ...] = ()

    def show(self, value: float) -> str:
        return number(value, ".0f") if self.unit == "count" else figures(value * self.factor)

    def quantity(self, value: float) -> str:
        return self.show(value) + {"": "", "count": "", "%": "%"}.get(self.unit, f" {self.unit}")


METRICS = {
    "time": Metric("Time", "s", 1, ("above",)),
    "idle_time": Metric("Idle time", "s", 1, ("above",)),
    "movements": Metric("Separate movements", "count", 1, ("above",)),
    "path_length": Metric("Path length", "cm", 100, ("above", "below")),
    "straightness": Metric("Straightness", "%", 100, ("below",)),
    "angular_path": Metric("Turning of the tool", "degrees", 180 / math.pi, ("above",)),
    "mean_speed": Metric("Mean speed", "cm/s", 100),
    "peak_speed": Metric("Peak speed", "cm/s", 100, ("above",)),
    "sparc": Metric("Smoothness, SPARC", "", 1, ("below",)),
    "log_jerk": Metric("Smoothness, log jerk", "", 1, ("below",)),
    "coordination": Metric("Coordination of the hands", "", 1),
}


@dataclass(frozen=True)
class Standing:
    """One tool's metric and its expert range, from `low` to `high`, in the runtime's units."""

    tool: str
    name: str
    value: float
    low: float
    high: float

    @property
    def metric(self) -> Metric:
        return METRICS[self.name]

    @property
    def side(self) -> Literal["below", "within", "above"]:
        """A difference too small to see in the figures as shown counts for nothing."""
        nearest = min(max(self.value, self.low), self.high)
        if self.metric.show(nearest) == self.metric.show(self.value):
            return "within"
        return "above" if self.value > self.high else "below"

    @property
    def is_worse(self) -> bool:
        return self.side in self.metric.worse

    @property
    def excess(self) -> float:
        """How far it lies outside, in widths of the range. A very narrow range must not make that huge."""
        outside = max(self.low - self.value, self.value - self.high, 0)
        size = max(abs(self.low), abs(self.high), abs(self.value))
        return outside / max(self.high - self.low, 0.1 * size) if outside else 0.0

    def place(self, value: float) -> float:
        """A percentage along a bar that has room for both the range and the recording's value."""
        least, most = min(self.low, self.value), max(self.high, self.value)
        return 50.0 if least == most else 10 + 80 * (value - least) / (most - least)


class _Winding(Standing):
    """On a path that is no line, a shorter one need not have stopped short."""

    @property
    def metric(self) -> Metric:
        return replace(METRICS[self.name], worse=("above",))


def follows_a_line(expert: Mapping[str, tuple[float, float]]) -> bool:
    return expert["straightness"][0] >= _LEAST_STRAIGHTNESS


def standings(
    tool: str, measured: Mapping[str, float], expert: Mapping[str, tuple[float, float]], is_line: bool
) -> list[Standing]:
    """Straightness is left out where the path is meant to close, curve or wind."""
    return [
        (_Winding if name == "path_length" and not is_line else Standing)(
            tool, name, measured[name], *expert[name]
        )
        for name in METRICS
        if name in measured and (is_line or name != "straightness")
    ]
