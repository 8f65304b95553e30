"""Scores and measures every recording of a sheet, on all cores."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from surgsdk.batch.outcome import outcome_of
from surgsdk.batch.workers import ordered_map
from surgsdk.formats import ReadOptions
from surgsdk.motion.metrics import smoothed
from surgsdk.output.notes import tell
from surgsdk.output.progress import track
from surgsdk.reports.learning.ideal_path import IdealPath
from surgsdk.scoring.scorer import Scorer
from surgsdk.sheets import Row, Sheet

_FIGURES = ["score", "low", "high", "expert_probability", "uncertainty", "entropy", "time"]
_FROM_IDEAL = ["translational_rmse", "rotational_rmse"]


def labels(sheet: Sheet) -> pd.DataFrame:
    """Files are named from the folder that holds them all, so a page does not tell where they are kept."""
    files = [os.path.abspath(row.file) for row in sheet.rows]  # noqa: PTH100
    folder = os.path.commonpath([Path(file).parent for file in files])
    rows = [
        (os.path.relpath(file, folder), row.participant, row.group, row.session, row.task)
        for file, row in zip(files, sheet.rows, strict=True)
    ]
    return pd.DataFrame(rows, columns=["file", "participant", "group", "session", "task"])


def measure(
    sheet: Sheet,
    scorer: Scorer,
    reading: ReadOptions,
    ideal: IdealPath | None,
    jobs: int | None,
    progress: bool,
) -> pd.DataFrame:
    """A row for each of the sheet's: its figures, or why it has none."""
    results = ordered_map(partial(_measure, scorer, reading, ideal), sheet.rows, jobs)
    columns = [*_FIGURES, *(_FROM_IDEAL if ideal else []), "status", "reason", "message"]
    return pd.DataFrame(list(track(results, "Scoring", len(sheet.rows), progress)), columns=columns)


def _measure(scorer: Scorer, reading: ReadOptions, ideal: IdealPath | None, row: Row) -> list[Any]:
    trajectory, result, error = outcome = outcome_of(scorer, row.file, row.reading(reading))
    if trajectory is not None:
        tell(trajectory.source, trajectory.notes)
    if trajectory is None or result is None:
        blanks = [np.nan] * (len(_FIGURES) + (len(_FROM_IDEAL) if ideal else 0))
        return [*blanks, outcome.status, outcome.reason, error and error.detail]
    certainty = [float(result.probabilities[-1]), result.uncertainty, result.entropy]
    distances = ideal.rmse(smoothed(trajectory)) if ideal else ()
    return [result.score, *result.interval, *certainty, trajectory.duration, *distances, "ok", None, None]
