"""Cutting a session's log into attempts, and slicing trajectories."""

import csv

import numpy as np
import pytest
from commands import run
from pytest import approx
from samples import ROOT

import surgsdk
from benchmarks.accuracy.targets import come_apart, joined_by_rests
from surgsdk.formats import write_csv
from surgsdk.simulate import Faults, Hesitation, Line, Misses, Style, simulate_incision, simulate_session

TRACING = ROOT.parent / "shared/data/tracing"


def cuts(count, faults=None):
    return [
        simulate_incision(Line(), faults or Faults(), Misses(), Style(), i).trajectory for i in range(count)
    ]


def log_with(name, cells, path):
    rows = [f"{i / 10},{i / 100},1,0,{cell}" for i, cell in enumerate(cells)]
    path.write_text("\n".join([f"time,pos_x,pos_y,pos_z,{name}", *rows, ""]))
    return path


def test_a_slice_by_time_keeps_everything_else():
    (cut,) = cuts(1)
    cut.extras["grip"] = cut.time * 2
    part = cut.between(1, 2)
    assert part.time[[0, -1]].tolist() == [1, 2]
    assert np.array_equal(part.position, cut.position[90:181])
    assert np.array_equal(part.extras["grip"], part.time * 2)
    assert (len(part.rotation), len(part.valid), part.target, part.axes) == (91, 91, cut.target, "openxr")
    assert (len(cut.between(end=1)), len(cut.between(50)), len(cut[:7])) == (91, 0, 7)
    with pytest.raises(TypeError, match="between"):
        cut[1.0:2.0]


@pytest.mark.parametrize(
    ("name", "values", "by", "first_frames"),
    [
        ("Attempt", [0, 1, 2], None, [0, 10, 20]),
        ("trial_id", [0, 1, 0, 2], None, [10, 30]),
        ("attempt", ["", "first", "second", ""], None, [10, 20]),
        ("trigger", ["False", "True", "False", "True"], "trigger", [10, 30]),
        ("grip", [0.1, 0.9, 0.7, 0.2, 0.8], "Grip", [10, 40]),
    ],
)
def test_a_column_tells_the_attempts_apart(tmp_path, name, values, by, first_frames):
    found = surgsdk.split(log_with(name, np.repeat(values, 10), tmp_path / "log.csv"), by=by)
    assert [round(10 * each.time[0]) for each in found.attempts] == first_frames
    left_out = sum(round(10 * (end - start)) + 1 for start, end, _ in found.left_out)
    assert sum(map(len, found.attempts)) + left_out == 10 * len(values)


def test_a_column_that_is_not_there_is_named(tmp_path):
    with pytest.raises(surgsdk.Error, match=r"no column button.*grip"):
        surgsdk.split(log_with("grip", [0, 1], tmp_path / "log.csv"), by="button")


def test_long_rests_part_attempts_and_a_hesitation_does_not():
    strokes = cuts(4, Faults(hesitations=(Hesitation(0.5, 4),)))
    session, spans = joined_by_rests(strokes, np.random.default_rng(0), sway=0.003)
    found = surgsdk.split(session)
    assert np.array([each.time[[0, -1]] for each in found.attempts]) == approx(np.array(spans), abs=2.1)
    assert len(surgsdk.split(session, rest=3).attempts) == 8


@pytest.mark.skipif(not TRACING.is_dir(), reason="needs the tracing recordings in ../shared")
def test_real_tracing_strokes_joined_by_rests_come_apart_again():
    files = [row["file"] for row in csv.DictReader((TRACING / "labels.csv").read_text().splitlines())]
    strokes = [surgsdk.read(TRACING / file) for file in files[::15]]
    assert come_apart(strokes) == (len(strokes), len(strokes))


def test_the_command_writes_each_attempt_says_what_it_left_out_and_keeps_the_log(tmp_path):
    alone = cuts(3, Faults(tremor=0.0005))
    write_csv(simulate_session(alone)[0], tmp_path / "log.csv")
    before, command = (tmp_path / "log.csv").read_bytes(), f"split {tmp_path}/log.csv -o {tmp_path}/out"
    assert run(*f"{command} --model incision".split()).stdout.count("left out: off the tissue") == 4
    scorer, files = surgsdk.Scorer.load("incision"), sorted((tmp_path / "out").iterdir())
    assert [scorer.score(f).score for f in files] == approx([scorer.score(c).score for c in alone], abs=0.2)
    assert (tmp_path / "log.csv").read_bytes() == before

    assert run(*command.split()).exit_code == 0
    files[1].write_text("edited")
    assert "already holds" in run(*command.split()).stderr
    assert files[1].read_text() == "edited"
