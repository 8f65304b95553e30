"""A procedure's chart: a timeline for each hand, above each moment's effect on the score."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from surgsdk.arrays import Float64
from surgsdk.reports.charts import BLUE, FAINT, ORANGE, drawing, shortened, svg
from surgsdk.reports.recording.drawings import draw_effects, draw_marks
from surgsdk.reports.recording.highlights import Highlight
from surgsdk.reports.recording.motion import Motion

_MOST_POINTS = 600
_MARGIN = 2  # seconds


def timeline(motion: Motion, episodes: Sequence[Highlight]) -> Markup:
    # A log may start minutes before the work does.
    work = motion.moments[0].start - _MARGIN, motion.moments[-1].end + _MARGIN
    shown = slice(*np.searchsorted(motion.time, work))
    time, speeds = _thinned(motion.time[shown]), 100 * _thinned(motion.speed[shown])
    with drawing(1.7 + 1.2 * len(motion.tools)) as figure:
        *rows, effects = figure.subplots(len(motion.tools) + 1, sharex=True)
        for axes, tool, speed in zip(rows, motion.tools, speeds.T, strict=True):
            axes.fill_between(time, speed, color=BLUE, alpha=0.75, linewidth=0)
            axes.set_title(shortened(motion.name_of(tool), 60))
            axes.set(ylabel="cm/s", ylim=(0, 1.45 * max(speed.max(), 0.01)), xlim=time[[0, -1]])
            for gap in motion.gaps[tool]:
                axes.axvspan(*gap, facecolor=FAINT, linewidth=0, zorder=2)
            own = [episode for episode in episodes if episode.tool in (tool, "")]
            for episode in own:
                axes.axvspan(episode.start, episode.end, facecolor=(ORANGE, 0.25), zorder=0.8)
            draw_marks(axes, {episode.mark: (episode.start + episode.end) / 2 for episode in own})
        draw_effects(effects, motion)
        effects.set_title("Effect on the score")
        effects.set_ylabel("points")
        figure.align_ylabels()
        return svg(figure, "Each tool's speed over time, above each moment's effect on the score")


def _thinned(values: Float64) -> Float64:
    """Each point is a mean, since a page has no room for more, and picking some would hide the rest."""
    each = -(-len(values) // _MOST_POINTS)
    return np.asarray(values[: len(values) // each * each].reshape(-1, each, *values.shape[1:]).mean(axis=1))
