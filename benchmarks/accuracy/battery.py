"""Confident wrong scores, when held-out people's recordings are altered as trackers and hands do."""

from collections import defaultdict
from functools import partial

import numpy as np

from benchmarks.accuracy.protocols import FOLDS, REAL, load, recordings_of, reference
from benchmarks.rated import split
from benchmarks.speed.markdown import table
from surgsdk import Scorer
from surgsdk.batch.workers import ordered_map
from surgsdk.training.train import train

_BUNDLED = "bundled"


def run(_seeds: range, jobs: int | None) -> None:
    names = (_BUNDLED, *REAL)
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        folds = [*ordered_map(partial(_fold, name), range(FOLDS.get(name, 1)), jobs)]
        for row in dict.fromkeys(row for fold in folds for row in fold):
            kinds, *figures, counts = zip(*(fold[row] for fold in folds if row in fold), strict=True)
            wrong, refused, shift = np.average(figures, 1, counts)
            short = " FALLS SHORT" * reference("battery").falls_short(kinds[0], wrong, refused, shift)
            cells[row][name] = f"{wrong:.0%}, {refused:.0%}, {shift:+.2f}{short}"
    rows = [[row, *(found.get(name, "") for name in names)] for row, found in cells.items()]
    table("Altered recordings: share wrong, share refused, mean shift", ["Alteration", *names], rows)


def _fold(name: str, fold: int) -> dict[str, tuple[str, float, float, float, int]]:
    battery = reference("battery")
    if name == _BUNDLED:
        scorer, recordings = Scorer.load("cut"), recordings_of(load("simulated")[::3])
    else:
        training, held_out = split(load(name), fold, FOLDS[name])
        scorer, recordings = Scorer.load(train(training)), recordings_of(held_out)
    rows = dict(battery.ROWS)
    if recordings[0].rotation is None:
        rows = {row: each for row, each in rows.items() if "wobble" not in row}
    if name == "soccer":  # faults of millimetres are nothing to a whole body
        rows = {row: each for row, each in rows.items() if each[0] == "same"} | battery.BODY_ROWS
    return {row: (*found, len(recordings)) for row, found in battery.run(scorer, recordings, rows).items()}
