"""The study page's charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from surgsdk.reports.charts import WIDTH, drawing, series, shortened, svg

# measure: its title, the factor to the title's unit, and the values it can take
SCALES = {
    "score": ("Score", 1, (0, 10)),
    "expert_probability": ("Probability of the best class", 1, (0, 1)),
    "uncertainty": ("The model's uncertainty", 1, (0, np.inf)),
    "time": ("Completion time (s)", 1, (0, np.inf)),
    "path_length": ("Path length (cm)", 100, (0, np.inf)),
    "angular_path": ("Turning of the tool (degrees)", 180 / np.pi, (0, np.inf)),
    "idle_time": ("Idle time (s)", 1, (0, np.inf)),
    "movements": ("Separate movements", 1, (0, np.inf)),
    "sparc": ("Smoothness, SPARC", 1, (-np.inf, 0)),
    "translational_rmse": ("Translational RMSE (mm)", 1000, (0, np.inf)),
    "rotational_rmse": ("Rotational RMSE (degrees)", 1, (0, np.inf)),
}
MOST_THIN_LINES = 200
SKETCH_WIDTH, SKETCH_HEIGHT, SKETCH_MARGIN = 150, 70, 6


@dataclass(frozen=True)
class Sketch:
    """One person's curve, as SVG path data. Hundreds of Matplotlib axes would take minutes and megabytes."""

    dots: str
    means: str


def curves(panels: Sequence[tuple[pd.DataFrame, str]], row_height: float) -> Markup:
    """Panels, each a table of the groups' means by session or by trial, and one of its measures."""
    columns = 2 if len(panels) in (2, 4) else 3
    rows = math.ceil(len(panels) / columns)
    with drawing(rows * row_height + _legend_height(panels[0][0], 4)) as figure:
        for index, (table, measure) in enumerate(panels):
            _draw_groups(figure.add_subplot(rows, columns, index + 1), table, measure, 60 // columns)
        _legend(figure, panels[0][0], 4)
        return svg(figure, f"By group: {', '.join(axes.get_title('left') for axes in figure.axes)}")


def before_and_after(people: pd.DataFrame) -> Markup | None:
    both = people.dropna(subset="change")
    if both.empty:
        return None
    with drawing(3.3 + _legend_height(both, 2), WIDTH / 2) as figure:
        axes = figure.subplots()
        for index, (_, members) in enumerate(both.groupby("group", observed=False)):
            style, scores = series(index), members[["before", "after"]]
            if len(members) and len(both) <= MOST_THIN_LINES:
                axes.plot(scores.to_numpy().T, color=style["color"], linewidth=0.7, alpha=0.3)
            axes.plot(scores.mean().to_numpy(), **style, linewidth=2.5, markersize=8, zorder=3)
        axes.set(xlim=(-0.25, 1.25), ylim=(0, 10))
        axes.set_xticks([0, 1], ["First session", "Last session"])
        axes.set_title("Score")
        _legend(figure, both, 2)
        return svg(figure, "Each person's score in the first and last session, with the groups' means")


def sketches(scored: pd.DataFrame) -> dict[str, Sketch]:
    """For each person, a dot per recording and a line through their sessions' means."""
    session = scored["session"].cat.codes.astype(float)
    repetitions = scored.groupby(["participant", "session"], observed=True)["repetition"].transform("max")
    across = (session + 0.1 + 0.8 * (scored["repetition"] - 0.5) / repetitions) / (session.max() + 1)
    points = scored[["participant", "session"]].assign(
        x=SKETCH_MARGIN + across.astype(float) * (SKETCH_WIDTH - 2 * SKETCH_MARGIN),
        y=SKETCH_MARGIN + (1 - scored["score"] / 10) * (SKETCH_HEIGHT - 2 * SKETCH_MARGIN),
    )
    means = points.groupby(["participant", "session"], observed=True).mean().reset_index()
    dots, lines = _joined(points, "h0M"), _joined(means, "L")
    return {person: Sketch(f"M{dots[person]}h0", f"M{lines[person]}") for person in dots.index}


def _joined(points: pd.DataFrame, separator: str) -> pd.Series:
    text = points["x"].map("{:.1f} ".format) + points["y"].map("{:.1f}".format)
    return text.groupby(points["participant"]).agg(separator.join)


def _draw_groups(axes: Axes, table: pd.DataFrame, measure: str, room: int) -> None:
    """`room` is how many characters fit along the axis."""
    title, factor, limits = SCALES[measure]
    by_session = "session" in table
    across = table["session"].cat.codes if by_session else table["trial"].astype(int)
    groups = len(table["group"].cat.categories)
    for index, (_, rows) in enumerate(table.groupby("group", observed=False)):
        style, x = series(index), across[rows.index].to_numpy(float)
        mean, margin = factor * rows[measure], factor * rows[f"{measure}_margin"]
        low, high = (mean - margin).clip(*limits), (mean + margin).clip(*limits)
        if by_session:
            x = x + 0.2 * (index - (groups - 1) / 2) / groups  # so that no group's bars hide another's
            axes.vlines(x, low, high, style["color"], linewidth=1.2, alpha=0.6)
        else:
            axes.fill_between(x, low, high, color=style["color"], alpha=0.12, linewidth=0)
        size = 5.5 if by_session or len(rows) < 12 else 3
        axes.plot(
            x,
            mean,
            **style,
            markersize=size,
            markevery=max(1, len(rows) // 40),
            clip_on=False,
            in_layout=False,
        )
    bottom, top = axes.get_ylim()
    axes.set_ylim(limits if measure == "score" else (1.05 * bottom, 0) if limits[0] < 0 else (0, 1.05 * top))
    axes.set_title(title)
    axes.set_xlabel("Session" if by_session else "Repetition, counted across sessions")
    if by_session:
        _name_sessions(axes, [shortened(name, 12) for name in table["session"].cat.categories], room)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _name_sessions(axes: Axes, names: list[str], room: int) -> None:
    every = math.ceil(len(names) / 12)
    shown = names[::every]
    slanted = len(shown) * max(map(len, shown)) > room
    axes.set_xticks(
        range(0, len(names), every), shown, rotation=35 * slanted, ha="right" if slanted else "center"
    )
    axes.set_xlim(-0.5, len(names) - 0.5)


def _legend_height(table: pd.DataFrame, columns: int) -> float:
    return 0.22 * math.ceil(len(table["group"].cat.categories) / columns)


def _legend(figure: Figure, table: pd.DataFrame, columns: int) -> None:
    names = [shortened(name) for name in table["group"].cat.categories]
    if len(names) > 1:
        keys = [Line2D([], [], **series(index)) for index in range(len(names))]
        figure.legend(keys, names, loc="outside upper right", ncols=columns, handlelength=3)
