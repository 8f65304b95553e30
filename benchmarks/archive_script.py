"""What a user would write without surgsdk: pandas or np.loadtxt, NumPy and a general runtime, on every core.

It does the paper recipe's preprocessing and nothing more: no check of units, tracking or familiarity.
`benchmarks.archive` runs it as: python -m benchmarks.archive_script EXPORTED READER PEER FOLDER OUTPUT
"""

import csv
import os
import sys
from functools import cache
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import numpy as np

EXPORTED, READER, PEER, FOLDER, OUTPUT = sys.argv[1:]
SETTINGS = dict(np.load(Path(EXPORTED) / "settings.npz"))
load = import_module(f"benchmarks.speed.peers.{PEER}").load
random = np.random.default_rng(0)


@cache
def network(windows):
    """One graph of fixed shape for each number of windows, which is every peer's fastest form."""
    return load((Path(EXPORTED) / f"{windows}.{PEER}").read_bytes())


if READER == "pandas":
    import pandas as pd

    def read(path):
        return pd.read_csv(path, skiprows=1, usecols=range(8), dtype=np.float64).to_numpy(copy=True)
else:

    def read(path):
        return np.loadtxt(path, delimiter=",", skiprows=2, usecols=range(8))


def score(path):
    table = read(path)
    time, poses = table[:, 0], table[:, 1:]
    turns = poses[:, 3:]  # q and -q are one rotation, and the network has seen only one of them
    first = turns[0, np.abs(turns[0]).argmax()]
    turns *= np.cumprod(np.sign(np.r_[first, np.einsum("ij,ij->i", turns[1:], turns[:-1])]))[:, None]
    steps = int(SETTINGS["steps"])
    grid = np.linspace(time[0], time[-1], max(steps, int((time[-1] - time[0]) * SETTINGS["rate"] + 1.5)))
    uniform = np.column_stack([np.interp(grid, time, column) for column in poses.T])
    count = len(grid) // steps
    rows = np.sort(random.permutation(len(grid))[: count * steps].reshape(count, steps))
    windows = ((uniform[rows] - SETTINGS["mean"]) * SETTINGS["gain"]).clip(-4, 4).astype(np.float32)
    masks = SETTINGS["masks"]  # drawn once, which costs the script nothing
    probabilities = network(count)(windows, np.ascontiguousarray(masks[:, :count]))[0].mean(0)
    return path, 10 * probabilities @ np.arange(len(probabilities)) / (len(probabilities) - 1)


if __name__ == "__main__":
    with get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        scores = pool.map(score, sorted(map(str, Path(FOLDER).glob("*.csv"))), chunksize=64)
    with Path(OUTPUT).open("w", newline="") as file:
        csv.writer(file).writerows([("file", "score"), *scores])
