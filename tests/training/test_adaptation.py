"""`adapt` and `finetune`, on simulated cuts recorded by two simulated devices."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from commands import run
from samples import changed, stored_model

import surgsdk
from surgsdk.formats import write_csv
from surgsdk.model import codec
from surgsdk.model.file import Model
from surgsdk.simulate import simulate_cohort

pytest.importorskip("torch")

from surgsdk.training import families
from surgsdk.training.adaptation import Journal, Settings, adapt
from surgsdk.training.data.alignment import aligned
from surgsdk.training.data.planning import raw, standardised
from surgsdk.training.examples import Example
from surgsdk.training.finetune import finetune
from surgsdk.training.neural import FloatNetwork
from surgsdk.training.options import Options
from surgsdk.training.train import train

pytestmark = pytest.mark.slow

FAMILIES = {
    "default": Options(),
    "cut": Options("cut", "paper", epochs=2, widths=(8, 8)),
    "skill": Options("skill", "paper", epochs=30, widths=(16, 16, 16, 16)),
}
PAPER = Options(recipe="paper", epochs=1)


def on_other_device(trajectory):
    """It has another origin, and magnifies motion eight times."""
    return changed(trajectory, position=8 * trajectory.position + [3, 0, -2])


@cache
def cohort(seed):
    return [Example(cut.trajectory, cut.score / 10, person) for person, cut in simulate_cohort(10, 8, seed)]


@cache
def model_of(family):
    return train(cohort(0), FAMILIES[family])


@cache
def other_device():
    return [replace(example, trajectory=on_other_device(example.trajectory)) for example in cohort(1)]


def unrated(examples):
    return [example.trajectory for example in examples]


def scores(model, examples):
    scorer = surgsdk.Scorer.load(model.to_bytes())
    return np.array([scorer.score(example.trajectory).score for example in examples])


def error(model, examples):
    return np.abs(scores(model, examples) - [10 * example.rating for example in examples]).mean()


@pytest.mark.parametrize("family", FAMILIES)
def test_an_adapted_model_scores_what_the_source_model_refuses(family):
    model, target = model_of(family), other_device()
    with pytest.raises(surgsdk.Refused):
        scores(model, target[:1])
    adapted = adapt(model, cohort(0), unrated(target), Options(epochs=None if family == "default" else 25))
    guessing = np.abs([10 * example.rating - 5 for example in target]).mean()
    assert error(adapted, target) < (0.6 if family == "default" else 1) * guessing
    assert not surgsdk.Scorer.load(adapted.to_bytes()).score(target[0].trajectory).calibrated
    assert adapted.scoring.margin > model.scoring.margin


@pytest.mark.parametrize(("options", "settings"), [(Options(), None), (PAPER, Settings(rounds=0))])
@pytest.mark.parametrize("offset", [0, 2])
def test_a_group_of_novices_stays_novices(options, settings, offset):
    novices = [example for example in cohort(1) + cohort(2) if example.rating < 0.3]
    novices = [
        replace(e, trajectory=changed(e.trajectory, position=e.trajectory.position + offset)) for e in novices
    ]
    model = model_of("default")
    assert scores(adapt(model, cohort(0), unrated(novices), options, settings), novices).mean() < 3

    plain = raw(model.inputs)
    naive = standardised(plain, [plain.motion(trajectory).windows(0) for trajectory in unrated(novices)])
    assert scores(replace(model, inputs=naive), novices).mean() > 4


@pytest.mark.parametrize("zoom", [0.1, 0.5, 8])
def test_motion_of_another_size_is_taken_neither_for_waiting_nor_for_another_level(zoom):
    target = [
        replace(each, trajectory=changed(each.trajectory, position=zoom * each.trajectory.position))
        for each in cohort(1)
    ]
    found = scores(adapt(model_of("default"), cohort(0), unrated(target)), target)
    ratings = np.array([10 * example.rating for example in target])
    assert abs(found.mean() - ratings.mean()) < 1
    assert np.corrcoef(found, ratings)[0, 1] > 0.8


def test_a_model_adapted_to_a_device_that_rounds_positions_accepts_them():
    target = [changed(each, position=each.position.round(2)) for each in unrated(other_device()[:20])]
    adapted = adapt(model_of("default"), cohort(0), target, PAPER, Settings(rounds=0))
    assert not any(
        isinstance(r, surgsdk.Error) for r in surgsdk.Scorer.load(adapted.to_bytes()).score_many(target)
    )


def test_a_target_that_does_worse_on_another_device_gets_its_own_level():
    worse = [example for example in other_device() if example.rating < 0.5]
    truth, usual = (10 * np.mean([example.rating for example in group]) for group in (worse, cohort(0)))
    level = scores(adapt(model_of("default"), cohort(0), unrated(worse)), worse).mean()
    assert abs(level - truth) < 0.6 * (usual - truth)  # it moves about half of the way


def test_an_adapted_model_gives_no_weight_to_build():
    def with_height(example, height):
        sway = 0.01 * np.sin(example.trajectory.time)
        return replace(example, trajectory=changed(example.trajectory, extras={"height": height + sway}))

    def taller_if_better(examples):
        levels = {
            person: np.mean([each.rating for each in examples if each.participant == person])
            for person in {each.participant for each in examples}
        }
        return [with_height(each, 1.5 + 0.4 * levels[each.participant]) for each in examples]

    source, target = taller_if_better(cohort(0)), taller_if_better(cohort(1))
    adapted = adapt(train(source), source, unrated(target))
    short, tall = (scores(adapted, [with_height(each, height) for each in target]) for height in (1.6, 1.8))
    np.testing.assert_allclose(short, tall, atol=0.02)


@pytest.mark.parametrize("gaps", [1, 6])
def test_an_adapted_model_scores_every_recording_that_it_adapted_to(gaps):
    def with_gap(trajectory, seconds):
        kept = np.abs(np.linspace(-1, 1, len(trajectory))) > 0.05
        time = trajectory.time + seconds * (np.arange(len(trajectory)) > len(trajectory) / 2)
        poses = {name: getattr(trajectory, name)[kept] for name in ("position", "rotation", "valid")}
        return changed(trajectory, time=time[kept], **poses)

    target, journal = unrated(cohort(1)[:30]), Journal()
    target[:gaps] = map(with_gap, target[:gaps], [291, 40, 9, 5, 3, 1], strict=False)
    adapted = adapt(model_of("default"), cohort(0), target, journal=journal)
    results = surgsdk.Scorer.load(adapted.to_bytes()).score_many(target)
    scored = [result for result in results if not isinstance(result, surgsdk.Error)]
    assert len(scored) == len(journal.rounds[0].recordings) >= len(target) - gaps


def test_a_default_model_of_format_1_can_be_adapted_and_fine_tuned():
    old = Model.from_bytes(stored_model("auto").read_bytes()).described("Cuts")
    assert families.is_outdated(old)
    guessing = np.abs([10 * example.rating - 5 for example in cohort(1)]).mean()
    adapted = adapt(old, cohort(0), unrated(other_device()))
    assert adapted.provenance.description == "Cuts"
    assert error(adapted, other_device()) < 0.6 * guessing
    assert error(finetune(old, cohort(0)[::2]), cohort(1)) < 0.6 * guessing


def test_re_standardising_undoes_a_large_change_of_origin_and_scale():
    random = np.random.default_rng(0)
    source = list(random.normal(size=(400, 1, 10, 2)).astype(np.float32))
    inputs = standardised(model_of("skill").inputs, source)
    target = [5 * windows + 40 for windows in source]
    moved = aligned(inputs, source, np.tile([0.0, 1.0], 200), target, 0.5)
    np.testing.assert_allclose((target[0] - moved.mean) * moved.gain, source[0], atol=0.1)


def test_the_paper_recipe_takes_the_k_most_certain_recordings_each_round():
    model, target, journal = model_of("default"), unrated(other_device()[:25]), Journal()
    start = surgsdk.Scorer.load(adapt(model, cohort(0), target, PAPER, Settings(rounds=0)).to_bytes())
    adapt(model, cohort(0), target, PAPER, Settings(k=10, rounds=1), journal)
    [first] = journal.rounds
    results = [start.score(trajectory) for trajectory in target]
    assert first.recordings == list(np.argsort([result.uncertainty for result in results])[:10])
    assert first.labels == [2 * np.argmax(results[index].probabilities) for index in first.recordings]


def test_an_interrupted_run_resumes_and_gives_the_same_model(tmp_path):
    def run_line(say, seed=0):
        journal = Journal(tmp_path / "log.csv", tmp_path / "checkpoint", say)
        options = replace(PAPER, seed=seed)
        model = adapt(
            model_of("default"), cohort(0), unrated(other_device()[:30]), options, Settings(k=12), journal
        )
        return model.to_bytes(), journal.log.read_text()

    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_line(interrupt)
    said = []
    resumed = run_line(said.append)
    assert said[0] == "Resuming after round 1."
    assert said[1].startswith("Round 2")
    with pytest.raises(KeyboardInterrupt):
        run_line(lambda line: said.append(line) or interrupt(line), seed=1)
    assert "Starting afresh" in said[-1]
    (tmp_path / "checkpoint").unlink()
    assert run_line(said.append) == resumed


def giving_one_class(model):
    *head, last = model.network.head
    return replace(
        model.network, head=(*head, replace(last, weight=0 * last.weight, bias=np.eye(len(last.bias))[0]))
    )


@pytest.mark.parametrize("options", [Options(), PAPER])
def test_a_round_that_collapses_into_one_class_is_undone(monkeypatch, options):
    model, target, retrain = model_of("default"), other_device(), families.retrain
    broken = giving_one_class(model)
    monkeypatch.setattr(families, "retrain", lambda *arguments: replace(retrain(*arguments), network=broken))
    adapted = adapt(model, cohort(0), unrated(target), options)
    assert adapted.provenance.facts["adapted"]["collapsed"]
    assert codec.encode(adapted.network) == codec.encode(model.network)


def test_a_collapsed_model_is_never_returned():
    model = replace(model_of("default"), network=giving_one_class(model_of("default")))
    with pytest.raises(surgsdk.Error, match="one class"):
        adapt(model, cohort(0), unrated(other_device()), PAPER, Settings(rounds=0))


def two_tools(trajectory):
    pairs = {name: np.repeat(getattr(trajectory, name), 2, 1) for name in ("position", "rotation")}
    return changed(trajectory, tools=("left", "right"), valid=None, **pairs)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (two_tools, "needs the tools"),
        (lambda t: changed(t, rotation=None), "needs the rotation"),
        (lambda t: changed(t, position=1000 * t.position), "--units"),
        (lambda t: changed(t, time=1000 * t.time), "--time-units|can be used"),
        (lambda t: changed(t, axes="unknown"), "--axes"),
    ],
)
def test_a_target_that_the_model_cannot_take_is_an_error_before_training(monkeypatch, change, message):
    monkeypatch.delattr(families, "retrain")
    with pytest.raises(surgsdk.Error, match=message):
        adapt(model_of("default"), cohort(0), list(map(change, unrated(cohort(1)[:8]))))


def test_too_little_to_go_on_is_an_error_before_training(monkeypatch):
    monkeypatch.delattr(families, "retrain")
    model, source, target = model_of("skill"), cohort(0), unrated(cohort(1))
    for arguments, message in [
        ((model, source, []), "no recordings"),
        ((model, source, target[:4]), "5 are needed"),
        ((model, [replace(example, rating=1.0) for example in source], target), "same rating"),
        ((replace(model, weights=b""), source, target), "--strip"),
    ]:
        with pytest.raises(surgsdk.Error, match=message):
            adapt(*arguments)


@pytest.mark.parametrize("family", ["cut", "skill"])
def test_fine_tuning_changes_only_the_last_layers(family):
    model = model_of(family)
    tuned = finetune(model, other_device()[:32], Options(epochs=2))
    before, after = (FloatNetwork.from_bytes(each.weights) for each in (model, tuned))
    for old, new in zip(before.branches, after.branches, strict=True):
        same = [
            all(a.equal(b) for a, b in zip(x.state_dict().values(), y.state_dict().values(), strict=True))
            for x, y in zip(old, new, strict=True)
            if x.state_dict()
        ]
        assert same == [True] * (len(same) // 2) + [False] * (len(same) // 2)
    assert surgsdk.Scorer.load(tuned.to_bytes()).score(other_device()[0].trajectory).calibrated


def test_fine_tuning_on_twenty_recordings_beats_training_on_them():
    def strictly(examples):
        return [replace(example, rating=example.rating**2) for example in examples]

    few, test = strictly(cohort(1)[::4]), strictly(cohort(2))
    assert error(finetune(model_of("default"), few), test) < error(train(few), test)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """source.csv and target.csv with their recordings, and a model of the source."""
    monkeypatch.chdir(tmp_path)
    for name, examples in (("source", cohort(0)[::2]), ("target", other_device()[::4])):
        (tmp_path / name).mkdir()
        rows = ["file,participant,score"]
        for index, example in enumerate(examples):
            write_csv(example.trajectory, f"{name}/{index}.csv")
            rows.append(f"{name}/{index}.csv,{example.participant},{10 * example.rating}")
        (tmp_path / f"{name}.csv").write_text("\n".join(rows))
    assert run_line("train source.csv -o old.surgmodel --scale 0 10").exit_code == 0
    return tmp_path


def run_line(line):
    return run(*line.split())


def test_the_adapt_command_ignores_ratings_names_bad_recordings_and_logs_the_rest(folder):
    lines = (folder / "target/0.csv").read_text().splitlines()
    (folder / "target/0.csv").write_text("\n".join(lines[:3]))
    result = run_line("adapt old.surgmodel source.csv target.csv -o new.surgmodel")
    assert result.exit_code == 0
    assert "Left out target/0.csv" in result.stderr
    with (folder / "new.surgmodel.rounds.csv").open() as file:
        assert {row["file"] for row in csv.DictReader(file)} == {f"target/{i}.csv" for i in range(1, 20)}
    assert not (folder / "new.surgmodel.resume").exists()

    header, *rows = (folder / "target.csv").read_text().splitlines()
    (folder / "target.csv").write_text("\n".join([header, *(row.rpartition(",")[0] + ",?" for row in rows)]))
    assert run_line("adapt old.surgmodel source.csv target.csv -o blind.surgmodel").exit_code == 0
    assert (folder / "blind.surgmodel").read_bytes() == (folder / "new.surgmodel").read_bytes()


@pytest.mark.parametrize("flags", ["--k 5", "--log source.csv", "--recipe paper --alpha nan"])
def test_the_adapt_command_refuses_options_that_cannot_be_meant(flags):
    assert run_line(f"adapt old.surgmodel source.csv target -o new.surgmodel {flags}").exit_code == 2


def test_the_finetune_command_reads_ratings_on_the_models_scale(folder):
    result = run_line("finetune old.surgmodel target.csv -o new.surgmodel")
    assert "scale, 0 to 10" in result.stderr
    assert surgsdk.Scorer.load("new.surgmodel").score("target/0.csv").calibrated
