"""The page of `surgsdk evaluate`, drawn from the values of its JSON output."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from surgsdk.model.caveats import is_no_better
from surgsdk.output.replacing import PathLike
from surgsdk.reports.charts import BLUE, INK, MUTED, ORANGE, WIDTH, drawing, svg
from surgsdk.reports.page import write_page

MOST_DOTS = 3000
BANDS = 5


def write_evaluation(evaluation: dict[str, Any], path: PathLike) -> None:
    predictions = pd.DataFrame(evaluation["predictions"])
    scored = predictions[predictions["reason"].isna()]
    write_page(
        "evaluation.html",
        path,
        **evaluation,
        is_no_better=is_no_better(
            *(evaluation["methods"][name]["mae"]["value"] for name in ("model", "mean"))
        ),
        errors_chart=_errors(evaluation["methods"]),
        scatter_chart=_scatter(scored),
        calibration_chart=_calibration(scored) if len(scored) else None,
    )


def _errors(methods: dict[str, Any]) -> Markup:
    with drawing(1.9) as figure:
        axes = figure.subplots()
        for row, (name, method) in enumerate(methods.items()):
            error = method["mae"]
            axes.barh(row, error["value"], 0.62, color=BLUE if name == "model" else "#b9c3cd")
            axes.plot([error["low"], error["high"]], [row, row], color=INK, marker="|", linewidth=1.2)
        axes.set_yticks(range(len(methods)), [method["label"] for method in methods.values()], color=INK)
        axes.invert_yaxis()
        axes.grid(visible=False)
        axes.set_xlabel("Mean error in points, with its 95% range (shorter is better)")
        return svg(figure, "The mean error of the model and of each baseline")


def _scatter(scored: pd.DataFrame) -> Markup:
    shown = scored.sample(min(len(scored), MOST_DOTS), random_state=0)
    # Ratings often take a few values, which would hide most dots behind others.
    spread = 0.25 if shown["rated"].nunique() <= 11 else 0
    rated = shown["rated"] + np.random.default_rng(0).uniform(-spread, spread, len(shown))
    with drawing(4.0, WIDTH / 2) as figure:
        axes = figure.subplots()
        _diagonal(axes, "Rating", "Score")
        axes.plot(rated, shown["score"], "o", color=BLUE, markersize=4, markeredgewidth=0, alpha=0.5)
        return svg(figure, "Each held-out recording's score against its rating")


def _calibration(scored: pd.DataFrame) -> Markup:
    low, high = np.array(scored["interval"].tolist()).T
    in_order = scored["score"].rank(method="first") - 1
    bands = (
        scored.assign(low=low, high=high)
        .groupby(in_order * BANDS // len(scored))[["score", "rated", "covered", "low", "high"]]
        .mean()
    )
    with drawing(3.4) as figure:
        means, coverage = figure.subplots(1, 2)
        _diagonal(means, "Mean score", "Mean rating")
        means.vlines(bands["score"], bands["low"], bands["high"], BLUE, linewidth=7, alpha=0.2)
        means.plot(bands["score"], bands["rated"], "o-", color=BLUE)
        means.set_title("Is a score right on average?")
        coverage.axhline(0.9, color=ORANGE, linestyle="--", linewidth=1.2, label="The aim, 90%")
        coverage.plot(bands["score"], bands["covered"].astype(float), "o-", color=BLUE, label="Found")
        coverage.set(xlim=(-0.5, 10.5), ylim=(0, 1.04), xlabel="Mean score", ylabel="Ratings inside")
        coverage.yaxis.set_major_formatter(PercentFormatter(1))
        coverage.set_title("Does the interval hold the rating?")
        coverage.legend(loc="lower right")
        return svg(figure, "Mean rating and interval coverage, from the lowest scores to the highest")


def _diagonal(axes: Axes, across: str, up: str) -> None:
    axes.plot([0, 10], [0, 10], color=MUTED, linestyle=":", linewidth=1)
    axes.set(xlim=(-0.5, 10.5), ylim=(-0.5, 10.5), xlabel=across, ylabel=up)
