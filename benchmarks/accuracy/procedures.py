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
            ranking, gap, refused = np.transpose([*ordered_map(partial(_draw, name, teaching), draws, jobs)])
            between = over_seeds(gap) if name in _TRACKERS else ""
            rows.append([name, teaching, over_seeds(ranking), between, f"{refused.mean():.1%}"])
    header = ["Trained on", "With", "Spearman with the economy index", "Points between trackers", "Refused"]
    table(f"Procedures, over {len(draws)} draws", header, rows)


@cache
def _load(name: str) -> tuple[list[surgsdk.Trajectory], np.ndarray, list[dict[str, list[float]]]]:
    sheet, economy = DATA / f"{name}.csv", reference("economy")
    rows = list(csv.DictReader(sheet.read_text().splitlines()))
    recordings = [surgsdk.read(sheet.parent / row["file"]) for row in rows]
    measures = [economy.measures(*economy.resampled(recording)) for recording in recordings]
    return recordings, np.array([row["participant"] for row in rows]), measures


def _draw(name: str, teaching: str, draw: int) -> Float64:
    recordings, people, measures = _load(name)
    random = np.random.default_rng(draw)
    known = np.isin(people, random.choice(np.unique(people), _PEOPLE[name.split("/")[0]], replace=False))
    own = np.flatnonzero(known)
    if teaching == "noise":
        ratings = random.normal(_MEAN, _DEVIATION, len(people)).clip(0, 10) / 10
        model = train([Example(recordings[i], ratings[i], people[i]) for i in own])
    else:
        model = train_on_demonstrations([recordings[i] for i in own])
    scores = {
        each: scores_of(model, _load(each)[0])[~known, 0] for each in (_TRACKERS if name in _TRACKERS else [name])
    }
    index = reference("economy").index(measures, known)[~known]
    gaps = [np.nanmean(np.abs(a - b)) for a, b in combinations(scores.values(), 2)]
    ranking = spearmanr(scores[name], index, nan_policy="omit")[0]
    return np.array([ranking, np.mean(gaps or 0), np.isnan([*scores.values()]).mean()])
