"""The source and the target of `surgsdk adapt` are each read with their own options."""

from pathlib import Path

import pytest
from commands import run

import surgsdk
from surgsdk.formats import write_csv

pytestmark = pytest.mark.slow


@pytest.fixture
def adapt(archive, cuts, tmp_path, monkeypatch):
    """archive/ holds the cuts in metres and OpenXR's axes, and unity/ in millimetres and Unity's."""
    monkeypatch.chdir(tmp_path)
    Path("unity").mkdir()
    for i, cut in enumerate(cuts):
        position, rotation = cut.position * [1000, 1000, -1000], cut.rotation * [-1, -1, 1, 1]
        write_csv(surgsdk.Trajectory(cut.time, position, rotation), f"unity/T{i + 1}.csv")
    for name in ("archive", "unity"):
        rows = (f"{name}/T{i + 1}.csv,P{i % 4},{i % 10}\n" for i in range(len(cuts)))
        Path(f"{name}.csv").write_text("file,participant,score\n" + "".join(rows))
    return lambda line: run("adapt", "cut", *line.split(), "--scale", 0, 10, "-o", "new.surgmodel")


def test_each_side_gives_the_same_model_however_it_was_logged(adapt, cuts):
    Path("unity.toml").write_text('units = "mm"\naxes = "unity"\n')
    scores = []
    for line in (
        "archive.csv archive",
        "archive.csv unity --axes unity --units mm",
        "unity.csv archive --source-profile unity.toml",
    ):
        assert adapt(line).exit_code == 0
        scores.append(surgsdk.Scorer.load("new.surgmodel").score(cuts[0]).score)
    assert scores == pytest.approx([scores[0]] * 3, abs=0.01)


@pytest.mark.parametrize("profile", ["", 'units = "mm"'])
def test_advice_about_the_source_names_its_option(adapt, profile):
    Path("lab.toml").write_text(f"# ours\n{profile}")
    result = adapt("unity.csv unity --axes unity --units mm --source-profile lab.toml")
    assert result.exit_code == 1 and "--source-profile" in result.stderr


def test_advice_about_the_target_names_the_plain_option(adapt):
    result = adapt("archive.csv unity --axes unity")
    assert "--units" in result.stderr and "--source-profile" not in result.stderr


def test_a_path_that_looks_like_an_option_gets_no_advice_about_it(adapt):
    Path("my--tools.csv").write_text("nothing,here\n")
    result = adapt("my--tools.csv archive")
    assert "is not a label sheet" in result.stderr and "--source-profile" not in result.stderr
