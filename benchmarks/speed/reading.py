"""Reading one recording, beside the fastest library for its format on one thread."""

import json
import os
from datetime import datetime, timedelta
from functools import partial

import numpy as np

import surgsdk
from benchmarks.speed import CACHE, timing
from benchmarks.speed.markdown import figure, table, times
from surgsdk.formats import examine
from surgsdk.simulate import simulate_cohort

SECONDS = 300
NAMES = ("time", "pos_x", "pos_y", "pos_z", "rot_x", "rot_y", "rot_z", "rot_w")


def _poses(rate: int) -> np.ndarray:
    """A simulated cut, there and back again, with its times."""
    ((_, cut),) = simulate_cohort(1, 1, seed=7)
    poses = np.hstack([cut.trajectory.position[:, 0], cut.trajectory.rotation[:, 0]])
    frames = np.arange(SECONDS * rate)
    return np.column_stack([frames / rate, np.resize(np.vstack([poses, poses[::-1]]), (len(frames), 7))])


def _texts() -> dict[str, str]:
    rows = [[round(time, 5), *(float(f"{x:.7g}") for x in pose)] for time, *pose in _poses(90).tolist()]
    phases = [("Approach", "Cutting", "Retreat")[i // 200 % 3] for i in range(len(rows))]
    dates = [datetime(2027, 1, 5) + timedelta(seconds=row[0]) for row in rows]

    def csv(texts, end="\n"):
        lines = (
            ",".join(map(str, [*row, text]))
            for row, text in zip([NAMES, *rows], ["note", *texts], strict=True)
        )
        return end.join([*lines, ""])

    frames = (
        {
            "time": row[0],
            "position": dict(zip("xyz", row[1:4], strict=True)),
            "rotation": dict(zip("xyzw", row[4:], strict=True)),
            "phase": phase,
        }
        for row, phase in zip(rows, phases, strict=True)
    )
    slow = _poses(30)
    arm = np.hstack([slow[:, 1:4], np.tile(np.eye(3).ravel(), (len(slow), 1)), slow[:, 1:]])
    return {
        "CSV with a text column": csv(phases),
        "The same with CRLF": csv(phases, "\r\n"),
        "CSV whose text differs in each row": csv(dates),
        "JSON Lines": "".join(json.dumps(frame, separators=(",", ":")) + "\n" for frame in frames),
        "Space-padded, as JIGSAWS": "".join(
            "".join(f"{x:14.7f}" for x in row) + "\r\n" for row in np.tile(arm, 4)
        ),
    }


def reading(rounds: int) -> None:
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars

    CACHE.mkdir(parents=True, exist_ok=True)
    path, rows = CACHE / "reading.txt", []
    peers = {
        "{": ("Polars", polars.read_ndjson),
        "t": ("Polars", polars.read_csv),
        " ": ("`np.loadtxt`", np.loadtxt),
    }
    for name, text in _texts().items():
        path.write_text(text, newline="")
        peer, load = peers[text[0]]
        if len(surgsdk.read(path)) != len(load(path)):
            raise RuntimeError(f"{name}: surgsdk and {peer} read different numbers of rows.")
        jobs = {way: partial(way, path) for way in (load, surgsdk.read, examine)}
        theirs, *ours = (found.median / 1e3 for found in timing.race(jobs, rounds).values())
        rows.append([name, peer, figure(theirs), *(f"{figure(ms)} ({times(theirs / ms)})" for ms in ours)])
    header = ["Five minutes", "Peer", "Its time", "`surgsdk.read`", "As `score` reads"]
    table("Reading: medians in ms (speed against the peer)", header, rows)
