"""Simulated recordings, laid out for the programs in other languages.

A case's folder holds `model`, `frames` and, if it has one, `target`: the path's floats and then the normals'.
"""

from pathlib import Path

import numpy as np

import surgsdk
from benchmarks.speed import trials
from surgsdk.simulate import Faults, Line, Misses, Style, simulate_cut, simulate_incision, simulate_session

type Case = tuple[surgsdk.Scorer, surgsdk.Trajectory]


def cut() -> Case:
    rng = np.random.default_rng(6)
    return surgsdk.Scorer.load("cut"), simulate_cut(Faults.draw(0.9, rng), Style.draw(rng), 6, 90).trajectory


def incisions() -> Case:
    rng = np.random.default_rng(6)
    line, style = Line.draw(rng), Style.draw(rng)
    cuts = [simulate_incision(line, Faults.draw(0.8, rng), Misses(), style, seed) for seed in range(20)]
    return surgsdk.Scorer.load("incision"), simulate_session([each.trajectory for each in cuts])[0]


def procedure() -> Case:
    return trials.scorer(), trials.trial(180)


def write(case: Case, folder: Path) -> Path:
    scorer, trajectory = case
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model").write_bytes(scorer.model.to_bytes())
    pose = [("position", "<f4", 3), ("rotation", "<f4", 4), ("valid", "<i4")]
    layout = [
        ("time", "<f8"),
        ("poses", pose, (len(scorer.tools),)),
        ("extras", "<f4", (len(scorer.extras),)),
    ]
    frames = np.zeros(len(trajectory), layout)
    frames["time"] = trajectory.time
    for name, *_ in pose:
        frames["poses"][name] = getattr(trajectory, name)
    for index, name in enumerate(scorer.extras):
        frames["extras"][:, index] = trajectory.extras[name]
    frames.tofile(folder / "frames")
    if scorer.needs_target and (target := trajectory.target):
        np.array(np.broadcast_arrays(target.path, target.normal), "<f4").tofile(folder / "target")
    return folder
