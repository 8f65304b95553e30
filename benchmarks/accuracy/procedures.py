"""Real procedures with no ratings: does a model keep to its prior, and does the tracker sway it?"""

import csv
from functools import cache, partial
from itertools import combinations

import numpy as np
from scipy.stats import spearmanr

import surgsdk
from benchmarks.accuracy.protocols import reference, scores_of
from benchmarks.accuracy.ratings import over_seeds
from benchmarks.rated import DATA
from benchmarks.speed.markdown import table
from surgsdk.arrays import Float64
from surgsdk.batch.workers import ordered_map
from surgsdk.training.demonstrations import train_on_demonstrations
from surgsdk.training.examples import Example
from surgsdk.training.train import train

_TRACKERS = tuple(f"microsurgery/{tracker}" for tracker in ("markers", "yolo_m", "yolo_n"))
_SETS = (*_TRACKERS, "peg/trials")
_PEOPLE = {"microsurgery": 7, "peg": 4}  # peg has seven in all, and some must be left to rank
_DRAWS_FOR_A_SEED = 4
# About those of real surgeons' ratings, in points.
_MEAN, _DEVIATION = 5.5, 2.3


def run(seeds: range, jobs: int | None) -> None:
    draws = range(_DRAWS_FOR_A_SEED * len(seeds))
    rows = []
    for name in _SETS:
        for teaching in "noise", "demonstrations":
            *rankings, gap, refused = np.transpose(
                [*ordered_map(partial(_draw, name, teaching), draws, jobs)]
            )
            between = over_seeds(gap) if name in _TRACKERS else ""
            rows.append([name, teaching, *map(over_seeds, rankings), between, f"{refused.mean():.1%}"])
    rankings = ["Spearman with the economy index", "The same, without first frames"]
    header = ["Trained on", "With", *rankings, "Points between trackers", "Refused"]
    table(f"Procedures, over {len(draws)} draws", header, rows)


@cache
def _load(
    name: str, skipped: int = 0
) -> tuple[list[surgsdk.Trajectory], np.ndarray, list[dict[str, list[float]]]]:
    sheet, economy = DATA / f"{name}.csv", reference("economy")
    rows = list(csv.DictReader(sheet.read_text().splitlines()))
    recordings = [surgsdk.read(sheet.parent / row["file"]) for row in rows]
    measures = [economy.measures(*economy.resampled(each[skipped:])) for each in recordings]
    return recordings, np.array([row["participant"] for row in rows]), measures


def _draw(name: str, teaching: str, draw: int) -> Float64:
    recordings, people, _ = _load(name)
    random = np.random.default_rng(draw)
    known = np.isin(people, random.choice(np.unique(people), _PEOPLE[name.split("/")[0]], replace=False))
    own = np.flatnonzero(known)
    if teaching == "noise":
        ratings = random.normal(_MEAN, _DEVIATION, len(people)).clip(0, 10) / 10
        model = train([Example(recordings[i], ratings[i], people[i]) for i in own])
    else:
        model = train_on_demonstrations([recordings[i] for i in own])
    scores = {
        each: scores_of(model, _load(each)[0])[~known, 0]
        for each in (_TRACKERS if name in _TRACKERS else [name])
    }
    # Two trials of peg have one stale frame, minutes before the rest, and the script counts that wait.
    indices = (reference("economy").index(_load(name, skipped)[2], known)[~known] for skipped in (0, 1))
    gaps = [np.nanmean(np.abs(a - b)) for a, b in combinations(scores.values(), 2)]
    rankings = [spearmanr(scores[name], index, nan_policy="omit")[0] for index in indices]
    return np.array([*rankings, np.mean(gaps or 0), np.isnan([*scores.values()]).mean()])
