"""The README's chart."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from benchmarks.speed.machine import processor
from benchmarks.speed.markdown import figure
from benchmarks.speed.networks import US, Race
from surgsdk._runtime import TIERS

_OURS, _THEIRS, _INK = "#0b7a75", "#b4bcc4", "#24292f"


def draw(races: list[Race], path: Path) -> None:
    names = [name for name in races[0].entries if not name.startswith(f"{US} on")]
    names.sort(key=lambda name: (name != US, sum(race.median(name) / race.median(US) for race in races)))
    sheet = Figure(figsize=(1.2 + 2.1 * len(races), 2.7), layout="constrained")
    for axes, race in zip(sheet.subplots(1, len(races), sharey=True, squeeze=False)[0], races, strict=True):
        medians, workload = [race.median(name) for name in names], race.workload
        bars = axes.barh(names, medians, color=[_OURS if name == US else _THEIRS for name in names])
        axes.bar_label(bars, map(figure, medians), padding=3, color=_INK, fontsize=9)
        work = f"{workload.windows} window{'s' * (workload.windows > 1)}"
        work += f", {workload.passes} passes" if workload.passes else ""
        title = f"{workload.name}: {race.lead:.1f}x the best peer\n{workload.arch}, {work}"
        axes.set_title(title, fontsize=9.5, loc="left", color=_INK)
        axes.set(xticks=[], xlim=(0, 1.3 * max(medians)), ylim=(len(names) - 0.4, -0.6))
        axes.tick_params(length=0, labelcolor=_INK)
        axes.spines[:].set_visible(False)
    caption = f"Median microseconds a call from Python; shorter is better. One core of {processor()}"
    sheet.supxlabel(f"{caption}, {TIERS[races[0].tier].upper()}.", fontsize=9, color=_INK)
    path.parent.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context({"svg.hashsalt": "surgsdk"}):  # the same figures then give the same file
        sheet.savefig(path, metadata={"Date": None})
