"""The report's charts: the path, and speed over time."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap

from surgsdk.arrays import Float64
from surgsdk.reports.charts import BLUE, INK, ORANGE, drawing, series, shortened, svg
from surgsdk.reports.recording.motion import Motion, Stretch

_SHADES = LinearSegmentedColormap.from_list(
    "contribution", ["#a33c00", "#f09a4a", "#c3cbd3", "#6fb3dc", BLUE]
)
# Without a least scale, a flawless action's hundredths of a point would be painted as faults.
LEAST_SCALE = 0.5
_LABEL: dict[str, Any] = {"textcoords": "offset points", "fontsize": 9, "ha": "center", "va": "center"}
_BADGE: dict[str, Any] = _LABEL | {
    "color": "white",
    "weight": "bold",
    "bbox": {"boxstyle": "circle,pad=0.25", "facecolor": INK, "edgecolor": "white"},
}
_MARK_WIDTH = 0.028  # of a chart's
# In points.
_LABEL_SIZE = 26, 16
_PLACES = np.array([(0, 16), (0, -16), (27, 16), (-27, 16), (27, -16), (-27, -16), (0, 33), (0, -33)])


def path_chart(motion: Motion, costly: Sequence[Stretch]) -> Markup:
    paths = [_flattened(motion.position[:, tool]) for tool in range(len(motion.tools))]
    tallness = max(np.ptp(path[:, 1]) / max(np.ptp(path[:, 0]), 1e-9) for path in paths)
    columns = 1 if len(paths) == 1 or (len(paths) <= 3 and tallness < 0.4) else 2
    rows = math.ceil(len(paths) / columns)
    row_height = float(np.clip(8 / columns * tallness + 0.6, 1.7, 3.6 if rows == 1 else 2.2))
    colours = _colours(motion)
    with drawing(0.9 + rows * row_height) as figure:
        for index, (tool, path) in enumerate(zip(motion.tools, paths, strict=True)):
            axes = figure.add_subplot(rows, columns, index + 1)
            _draw_path(axes, motion, path, colours)
            axes.set_title(shortened(motion.name_of(tool)) if len(paths) > 1 else "")
        bar = figure.colorbar(colours, ax=figure.axes, location="bottom", shrink=0.45, aspect=40, pad=0.02)
        bar.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]
        bar.outline.set_visible(False)
        reach = _reach(motion)
        bar.set_ticks(
            [-reach, 0, reach], labels=[f"Lost {reach:.1f} points", "No effect", f"Gained {reach:.1f}"]
        )
        figure.draw_without_rendering()
        for axes, path in zip(figure.axes, paths, strict=False):
            _label_path(axes, motion, path, costly)
        return svg(figure, "The path, coloured by each moment's effect on the score")


def time_chart(motion: Motion, costly: Sequence[Stretch]) -> Markup:
    with drawing(3.2) as figure:
        speed, effect = figure.subplots(2, sharex=True, height_ratios=[3, 2])
        styles = [series(tool) | {"marker": ""} for tool in range(len(motion.tools))]
        styles[:2][-1]["color"] = INK  # in place of orange, which here means lost points
        lines = [
            speed.plot(motion.time, 100 * values, **style, linewidth=1.4)[0]
            for values, style in zip(motion.speed.T, styles, strict=True)
        ]
        if len(lines) > 1:
            names = [shortened(motion.name_of(tool)) for tool in motion.tools]
            figure.legend(lines, names, loc="outside upper right", ncols=4)
        speed.set(ylabel="Speed (cm/s)", ylim=(0, 1.15 * speed.get_ylim()[1]), xlim=(0, motion.time[-1]))
        draw_effects(effect, motion)
        for stretch in costly:
            speed.axvspan(
                stretch.start, stretch.end, facecolor=(ORANGE, 0.12), edgecolor="white", linewidth=2
            )
        draw_marks(speed, {stretch.mark: (stretch.start + stretch.end) / 2 for stretch in costly})
        figure.align_ylabels()
        return svg(figure, "Speed over time, above each moment's effect on the score")


def draw_effects(axes: Axes, motion: Motion) -> None:
    starts, ends, points = np.array(motion.moments).T
    colours = _colours(motion).to_rgba(points)
    axes.bar(starts, points, ends - starts, align="edge", color=colours, edgecolor="white")
    axes.axhline(0, color=INK, linewidth=0.6)
    axes.set(xlabel="Time (s)", ylabel="Effect (points)")
    axes.set_ylim(1.15 * min(points.min(), -LEAST_SCALE), 1.15 * max(points.max(), LEAST_SCALE / 2))


def draw_marks(axes: Axes, times: Mapping[str, float]) -> None:
    """Letters along the top, each moved on just enough to clear the one before."""
    gap, place = _MARK_WIDTH * np.ptp(axes.get_xlim()), -math.inf
    for mark in sorted(times, key=times.__getitem__):
        place = max(times[mark], place + gap)
        axes.annotate(mark, (place, axes.get_ylim()[1]), (0, -9), annotation_clip=False, **_BADGE)


def _draw_path(axes: Axes, motion: Motion, path: Float64, colours: ScalarMappable) -> None:
    reach = _reach(motion)
    axes.plot(*path.T, color=_SHADES(0.5), linewidth=2)
    # The worst are drawn last and thickest, so that they show where the path crosses itself, and in grey.
    for moment in sorted(motion.moments, key=lambda moment: -moment.contribution):
        first, last = np.searchsorted(motion.time, [moment.start, moment.end])
        width = 3 + 5 * max(0, -moment.contribution / reach)
        colour = colours.to_rgba(np.array(moment.contribution))
        axes.plot(*path[first : last + 1].T, color=colour, linewidth=width, solid_capstyle="round")
    for point, marker in (path[-1], "s"), (path[0], "o"):
        axes.plot(*point, marker, color=INK, markerfacecolor="white", markersize=7)
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.06, 0.2)
    axes.grid(axis="both")
    axes.set(xlabel="cm", ylabel="cm")


def _label_path(axes: Axes, motion: Motion, path: Float64, costly: Sequence[Stretch]) -> None:
    """Once the axes are laid out. Each label takes the first place beside its point that covers no other."""
    labels = [("Start", path[0], -1, _LABEL), ("End", path[-1], -1, _LABEL)]
    for stretch in costly:
        middle = abs(motion.time - (stretch.start + stretch.end) / 2).argmin()
        labels.append((stretch.mark, path[middle], 1, _BADGE))
    taken: list[Float64] = []
    for text, point, side, style in labels:
        at = axes.transData.transform(point) * 72 / axes.figure.dpi
        offsets = _PLACES * (1, side)
        offset = next(
            (
                each
                for each in offsets
                if all((abs(at + each - other) >= _LABEL_SIZE).any() for other in taken)
            ),
            offsets[0],
        )
        taken.append(at + offset)
        axes.annotate(text, tuple(point), tuple(offset), in_layout=False, **style)


def _colours(motion: Motion) -> ScalarMappable:
    return ScalarMappable(CenteredNorm(halfrange=_reach(motion)), _SHADES)


def _reach(motion: Motion) -> float:
    return max(LEAST_SCALE, *(abs(moment.contribution) for moment in motion.moments))


def _flattened(position: Float64) -> Float64:
    """The path in centimetres, seen from where it looks largest, running from left to right."""
    across, up = np.linalg.svd(np.cov(position.T))[0].T[:2]
    across = across if across @ (position[-1] - position[0]) >= 0 else -across
    # Look from the positive side of the nearest axis, so that a path in the xy plane is not mirrored.
    towards_eye = np.cross(across, up)
    up = up if towards_eye[np.argmax(abs(towards_eye))] >= 0 else -up
    flat: Float64 = 100 * (position - position[0]) @ np.column_stack([across, up])
    return flat
