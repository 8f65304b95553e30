"""A study without a model: classical metrics, and economy of motion in place of a score."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from surgsdk.batch.workers import ordered_map
from surgsdk.errors import Error
from surgsdk.formats import ReadOptions, read
from surgsdk.model.economy import REACH, economy
from surgsdk.model.inputs import tools_of
from surgsdk.model.traits import Trait, outline_of, traits_of
from surgsdk.motion.measured import measuring_inputs
from surgsdk.motion.metrics import measure as classical_metrics
from surgsdk.motion.metrics import smoothed
from surgsdk.output.progress import track
from surgsdk.reports.learning.ideal_path import IdealPath
from surgsdk.sheets import Row, Sheet
from surgsdk.trajectory import Trajectory

CLASSICAL = ("path_length", "angular_path", "idle_time", "movements", "sparc")
_FROM_IDEAL = ("translational_rmse", "rotational_rmse")
_LEAST_SIZE = 0.2  # of the task's median: doing next to nothing would be the most economical of all
_LEAST_DEVIATION = 0.02


def measure(
    sheet: Sheet, reading: ReadOptions, ideal: IdealPath | None, jobs: int | None, progress: bool
) -> pd.DataFrame:
    """A row for each of the sheet's. `score` is its economy among those of its task, with 5 as their mean."""
    results = ordered_map(partial(_measure, reading, ideal), sheet.rows, jobs)
    figures, measures = zip(*track(results, "Measuring", len(sheet.rows), progress), strict=True)
    names = ["score", "time", *CLASSICAL, *(_FROM_IDEAL if ideal else ())]
    table = pd.DataFrame(figures, columns=[*names, "size", "status", "reason", "message"])
    table = table.astype(dict.fromkeys(("status", "reason", "message"), object))
    tasks = pd.Series([row.task or "" for row in sheet.rows])
    small = table["size"] <= _LEAST_SIZE * table["size"].groupby(tasks).transform("median")
    table.loc[small, names] = np.nan
    table.loc[small, ["status", "reason"]] = "refused", "not_moving"
    table.loc[small, "message"] = "The tools hardly move, beside the other recordings of this task."
    for _, rows in table[table["status"] == "ok"].groupby(tasks):
        table.loc[rows.index, "score"] = _economy([measures[index] for index in rows.index])
    return table.drop(columns="size")


def _economy(measures: list[dict[Trait, float]]) -> list[float]:
    """A measure that a few recordings lack is average there, and one that most lack is left out."""
    traits = list(dict.fromkeys(trait for each in measures for trait in each))
    values = np.array([[each.get(trait, np.nan) for trait in traits] for each in measures])
    deviation = np.maximum(np.nanstd(values, axis=0), _LEAST_DEVIATION)
    values = np.nan_to_num((values - np.nanmean(values, axis=0)) / deviation) * (
        np.isnan(values).mean(0) < 0.5
    )
    return list((5 + 5 / REACH * economy(traits, values)(values)).clip(0, 10))


def _measure(
    reading: ReadOptions, ideal: IdealPath | None, row: Row
) -> tuple[dict[str, Any], dict[Trait, float]]:
    try:
        trajectory = read(row.file, row.reading(reading))
        if problems := reading.doubts(trajectory)[0]:
            raise problems[0]
        size, measures = _measures(trajectory)
        means = pd.DataFrame(classical_metrics(trajectory)).mean(axis="columns")
    except Error as error:
        return {"status": "error", "reason": "error", "message": error.detail}, {}
    figures = {name: means.get(name) for name in CLASSICAL if name in means}
    distances = dict(zip(_FROM_IDEAL, ideal.rmse(smoothed(trajectory)), strict=True)) if ideal else {}
    return figures | distances | {"time": trajectory.duration, "size": size, "status": "ok"}, measures


def _measures(trajectory: Trajectory) -> tuple[float, dict[Trait, float]]:
    """One tool, or two hands of which the busier comes first, match whatever each file calls them."""
    inputs = measuring_inputs(tools_of(trajectory), sorted(trajectory.extras), trajectory)
    outline = outline_of(inputs, trajectory)
    key = {name: str(i) if len(inputs.tools) <= 2 else name for i, name in enumerate(trajectory.tools)}
    traits = [
        each._replace(tools=tuple(sorted(key[tool] for tool in each.tools))) for each in traits_of(inputs)
    ]
    return outline.size, dict(zip(traits, outline.traits.tolist(), strict=True))
