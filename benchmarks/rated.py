"""The real, rated recordings that the benchmarks of accuracy read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from surgsdk.sheets import read_sheet
from surgsdk.training.examples import Example, load_examples

DATA = Path(__file__).parents[2] / "shared" / "data"
SHEETS = {
    "tracing": ("tracing/labels.csv", (0, 2)),
    "stars": ("tracing/stars.csv", (0, 2)),
    "soccer": ("soccer/labels.csv", (1, 4)),
    "vicon": ("rehab/vicon.csv", (0, 1)),
    "kinect": ("rehab/kinect.csv", (0, 1)),
}


def load(name: str, tasks: Sequence[str] = ()) -> list[Example]:
    """All of a set, or only these of its tasks."""
    path, scale = SHEETS[name]
    if not (DATA / path).is_file():
        raise SystemExit(f"This benchmark needs the rated recordings in {DATA}.")
    sheet = read_sheet(DATA / path, scale)
    return load_examples(replace(sheet, rows=[row for row in sheet.rows if not tasks or row.task in tasks]))


def split(examples: Sequence[Example], fold: int, folds: int) -> tuple[list[Example], list[Example]]:
    """Training and held-out recordings. A fold holds out every n-th of the sorted participants."""
    held_out = sorted({example.participant for example in examples})[fold::folds]
    return (
        [example for example in examples if example.participant not in held_out],
        [example for example in examples if example.participant in held_out],
    )
