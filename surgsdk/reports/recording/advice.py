"""The few things most worth improving, each with the figure that it follows from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surgsdk.arrays import Bool
from surgsdk.motion.runs import overlaps, runs
from surgsdk.reports.recording.drivers import Driver
from surgsdk.reports.recording.highlights import Highlight
from surgsdk.reports.recording.motion import Motion, Stretch
from surgsdk.reports.recording.standings import Standing

MOST_ADVICE = 3
NOTABLE_EXCESS = 0.1
NOTABLE_COST = 0.1  # points

_FLOW, _DIRECT, _SMOOTH = "Keep moving", "Take a more direct path", "Move more smoothly"
# metric: the advice, which metrics of one kind share so that it is given once, and its evidence
_FAULTS = {
    "time": ("Work towards a quicker finish", "It took {}"),
    "idle_time": (_FLOW, "The tool was idle for {}"),
    "movements": (_FLOW, "The motion broke into {} separate movements"),
    "path_length": (_DIRECT, "The tool travelled {}"),
    "straightness": (_DIRECT, "The path's straightness was {}"),
    "angular_path": ("Turn the wrist only as far as needed", "The tool turned through {} in all"),
    "peak_speed": ("Avoid sudden bursts of speed", "The speed peaked at {}"),
    "sparc": (_SMOOTH, "The speed was uneven: its smoothness (SPARC) was {}"),
    "log_jerk": (_SMOOTH, "The motion was jerky: its smoothness (log jerk) was {}"),
}
# measure: the kind of episode that adds to it, where that has another name
_SHOWN_BY = {"time": "hesitation", "idle": "hesitation", "curvature": "turning", "winding": "path"}


@dataclass(frozen=True)
class Advice:
    """`cost` is the points that the evidence states, if any."""

    title: str
    evidence: str
    cost: float = 0.0


def points(cost: float) -> float:
    """Rounded down to tenths, so that those on a page add up to no more than was lost."""
    return math.floor(10 * cost + 1e-9) / 10


def advise(motion: Motion, costly: Sequence[Stretch], standings: Sequence[Standing]) -> list[Advice]:
    """For a network: the two costliest stretches, then the metrics furthest on the worse side of their range."""
    faults: dict[str, Advice] = {}
    for standing in sorted(standings, key=lambda standing: -standing.excess):
        if standing.is_worse and standing.excess >= NOTABLE_EXCESS:
            advice = _about_metric(standing, motion)
            faults.setdefault(advice.title, advice)
    stretches = []
    for stretch in costly:
        advice, cost = _about_stretch(motion, stretch), points(-stretch.contribution)
        stretches.append(Advice(advice.title, f"{advice.evidence} It cost about {cost} points.", cost))
    return [*stretches[:2], *faults.values(), *stretches[2:]][:MOST_ADVICE]


def advise_by_cost(
    motion: Motion, costly: Sequence[Stretch], drivers: Sequence[Driver], episodes: Sequence[Highlight]
) -> list[Advice]:
    """For a model of measures: the costliest. A stretch's points are among theirs, so it states none."""
    kinds: dict[str, list[Driver]] = {}
    for driver in sorted(drivers, key=lambda driver: -driver.cost):
        if driver.cost > 0:
            title = driver.words.above if driver.side == "above" else driver.words.below
            kinds.setdefault(title, []).append(driver)
    found = [_about_drivers(title, alike, episodes) for title, alike in kinds.items()]
    found = sorted((each for each in found if each.cost >= NOTABLE_COST), key=lambda each: -each.cost)
    stretches = [_about_stretch(motion, stretch) for stretch in costly]
    leads = int(bool(costly) and (not found or -2 * costly[0].contribution >= found[0].cost))
    return [*stretches[:leads], *found, *stretches[leads:]][:MOST_ADVICE]


def _about_drivers(title: str, alike: Sequence[Driver], episodes: Sequence[Highlight]) -> Advice:
    """The costliest is the evidence, and the same measure of the other tools counts with it."""
    first, *others = (driver for driver in alike if driver.name == alike[0].name)
    metric, cost = first.metric, points(first.cost + sum(driver.cost for driver in others))
    label = f"{metric.label} ({first.owner})" if first.owner else metric.label
    evidence = f"{label}: {metric.quantity(first.value)}; the expert range is {_range(first)}."
    rest = f"the same for {others[0].owner}" if len(others) == 1 else f"{len(others)} more like it below"
    evidence += f" {f'With {rest}, it' if others else 'It'} cost about {cost} points."
    kind, tools = _SHOWN_BY.get(first.name, first.name), {"", first.tool, *(each.tool for each in others)}
    if marks := [each.mark for each in episodes if each.kind == kind and each.tool in tools]:
        evidence += f" See {', '.join(marks)} below."
    return Advice(title, evidence, cost)


def _about_metric(standing: Standing, motion: Motion) -> Advice:
    title, evidence = _FAULTS[standing.name]
    if (standing.name, standing.side) == ("path_length", "below"):
        title = "Check that the action was complete"
    tool = f" ({motion.name_of(standing.tool)})" if len(motion.tools) > 1 and standing.name != "time" else ""
    value = standing.metric.quantity(standing.value)
    return Advice(title, f"{evidence.format(value)}{tool}; the expert range is {_range(standing)}.")


def _range(standing: Standing) -> str:
    metric = standing.metric
    low, high = metric.show(standing.low), metric.quantity(standing.high)
    return high if low == metric.show(standing.high) else f"{low} to {high}"


def _about_stretch(motion: Motion, stretch: Stretch) -> Advice:
    if any(overlaps((stretch.start, stretch.end), unseen) for unseen in motion.gaps.values()):
        title, what = "Check the tracking", "a tool went unseen for some of the time"
    else:
        title, what = _happening(motion, (motion.time >= stretch.start) & (motion.time <= stretch.end))
    return Advice(f"{title} at {stretch.mark}", f"From {stretch.start:.1f} to {stretch.end:.1f} s {what}.")


def _happening(motion: Motion, frames: Bool) -> tuple[str, str]:
    """Names a fault only where the motion shows one."""
    speed = motion.speed.sum(axis=1)
    # Every action starts and ends at rest, which is no hesitation.
    first, last = np.flatnonzero(speed >= 0.5 * speed.mean())[[0, -1]]
    under_way = frames & (motion.time >= motion.time[first]) & (motion.time <= motion.time[last])
    if under_way.sum() < 0.25 * frames.sum():
        return "Shorten the wait", "the motion was mostly at under half its mean speed"
    if under_way.sum() > 2:
        pace = speed[under_way] / speed[speed >= 0.5 * speed.mean()].mean()
        # Several brief stops are not one long one.
        longest = max((run.stop - run.start for run in runs(pace < 0.25)), default=0)
        seconds = longest * (motion.time[1] - motion.time[0])
        if longest > 0.2 * len(pace) and seconds >= 0.1:
            return "Avoid the hesitation", f"the motion almost stopped for {seconds:.1f} s"
        # A far longer way round is a manoeuvre of the task, not a swerve.
        if motion.is_straight and 0.05 < (detour := motion.detour(under_way)) < 0.4:
            return "Hold your line", f"the path was {detour:.0%} longer than a straight line"
        if pace.max() > 1.8:
            return "Keep an even pace", f"the motion reached {pace.max():.1f} times its usual speed"
    return "Look again", "a smooth pass would have scored higher"
