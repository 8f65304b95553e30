import csv

import pytest
from samples import cut, scorer_with

from surgsdk.formats import write_csv
from surgsdk.model.file import Pooling
from surgsdk.simulate import simulate_cohort


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A folder with a model, a recording too short to score, and the cuts that it scores best and worst."""
    folder = tmp_path_factory.mktemp("course")
    scorer = scorer_with(Pooling(lasting=0.5, fading=1.5), scale=(6, 30))
    scorer.model.save(folder / "lab.surgmodel")
    cuts = [each.trajectory for _, each in simulate_cohort(15, 4, seed=5)]
    found = zip(scorer.score_many(cuts), cuts, strict=True)
    ranked = sorted((pair for pair in found if hasattr(pair[0], "score")), key=lambda pair: pair[0].score)
    for index in range(10):
        write_csv(ranked[index][1], folder / f"poor{index}.csv")
        write_csv(ranked[-1 - index][1], folder / f"good{index}.csv")
    write_csv(cut(), folder / "short.csv")
    (folder / "short.csv").write_text("".join((folder / "short.csv").read_text().splitlines(True)[:6]))
    return folder


@pytest.fixture
def sheet(course, tmp_path):
    """Writes rows of a recording's name, participant, session and group."""

    def write(*rows):
        with (tmp_path / "class.csv").open("w", newline="", encoding="utf-8") as file:
            lines = [(course / f"{name}.csv", *labels) for name, *labels in rows]
            csv.writer(file).writerows([("file", "participant", "session", "group")[: len(rows[0])], *lines])
        return tmp_path / "class.csv"

    return write
