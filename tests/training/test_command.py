import pytest
from commands import run
from samples import changed, cohort

from surgsdk.formats import write_csv

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_course(folder, change=lambda trajectory: {}):
    lines = ["file,participant,score"]
    for index, example in enumerate(cohort(3, 2)):
        write_csv(changed(example.trajectory, **change(example.trajectory)), folder / f"{index}.csv")
        lines.append(f"{index}.csv,{example.participant},{example.rating}")
    (folder / "labels.csv").write_text("\n".join(lines))


def on_unit_scale(line):
    return run(*line.split(), "--scale", 0, 1)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("train labels.csv", "labels.csv"),
        ("train labels.csv", "./3.csv"),
        ("finetune cut labels.csv", "labels.csv"),
        ("adapt cut labels.csv 0.csv", "labels.csv"),
    ],
)
def test_a_model_never_takes_the_place_of_its_ratings_or_recordings(tmp_path, command, output):
    write_course(tmp_path)
    before = (tmp_path / output).read_bytes()
    assert "one of the inputs" in on_unit_scale(f"{command} --output {output}").stderr
    assert (tmp_path / output).read_bytes() == before


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        (lambda t: {"position": 1000 * t.position}, "--units mm"),
        (lambda t: {"time": range(len(t))}, "--rate"),
    ],
)
def test_a_whole_set_in_other_units_is_not_trained_on(tmp_path, change, remedy):
    write_course(tmp_path, change)
    done = on_unit_scale("train labels.csv --output m")
    assert done.exit_code == 1
    assert remedy in done.stderr


def test_the_advice_for_times_that_count_frames_works(tmp_path):
    write_course(tmp_path, lambda t: {"time": range(len(t))})
    assert "--column frame=time --rate HZ" in on_unit_scale("train labels.csv --output m --rate 90").stderr
    assert on_unit_scale("train labels.csv --output m --column frame=time --rate 90").exit_code == 0


def test_likely_centimetres_and_options_without_effect_are_pointed_out(tmp_path, caplog):
    write_course(tmp_path, lambda t: {"position": 100 * t.position})
    done = on_unit_scale("train labels.csv --output m --epochs 3")
    assert done.exit_code == 0
    assert "ignores --epochs" in done.stderr
    assert "--units cm" in caplog.text
