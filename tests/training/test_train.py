import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from commands import succeed
from samples import changed, cohort, rows

import surgsdk
from platforms.tools import ROOT, need, packer, run, sdk
from surgsdk.sheets import read_sheet
from surgsdk.training.assembly.calibration import calibrate
from surgsdk.training.examples import Example, load_examples
from surgsdk.training.options import Options
from surgsdk.training.train import train

pytestmark = pytest.mark.slow


def scorer_of(examples, **options):
    return surgsdk.Scorer.load(train(examples, Options(**options)).to_bytes())


def errors(scorer, examples):
    return np.array([scorer.score(example.trajectory).score - 10 * example.rating for example in examples])


def each(examples, change):
    return [replace(example, trajectory=change(example.trajectory)) for example in examples]


def with_unseen_marker(trajectory):
    position = np.concatenate([trajectory.position, np.nan * trajectory.position], 1)
    return surgsdk.Trajectory(trajectory.time, position, tools=["scalpel", "marker"])


def test_the_default_recipe_scores_new_people_with_honest_intervals():
    scorer, unseen = scorer_of(cohort(12, 12)), cohort(20, 8, seed=1)
    intervals = np.array([scorer.score(example.trajectory).interval for example in unseen])
    rated = np.array([10 * example.rating for example in unseen])
    assert np.abs(errors(scorer, unseen)).mean() < 0.6
    assert 0.8 < np.mean((intervals[:, 0] <= rated) & (rated <= intervals[:, 1])) < 0.99
    assert np.diff(intervals).mean() < 3


def test_25_recordings_of_6_people_beat_guessing():
    found = scorer_of(cohort(6, 5)[:25]).score_many([example.trajectory for example in cohort(10, 4, seed=1)])
    scores = np.array([getattr(result, "score", 5) for result in found])
    rated = np.array([10 * example.rating for example in cohort(10, 4, seed=1)])
    assert np.abs(scores - rated).mean() < 0.5 * np.abs(rated - rated.mean()).mean()


def test_a_three_minute_trial_with_four_arms_trains_and_scores():
    def trial(cuts):
        """Each arm goes back and forth over one of a person's cuts."""
        frames = np.arange(180 * 30)
        arms = [
            rows(c.trajectory, np.abs(3 * frames % (2 * len(c.trajectory) - 2) - len(c.trajectory) + 1))
            for c in cuts
        ]
        position = np.concatenate([arm.position - arm.position[0] + i for i, arm in enumerate(arms)], 1)
        rotation = np.concatenate([arm.rotation for arm in arms], 1)
        trajectory = surgsdk.Trajectory(frames / 30, position, rotation)
        return Example(trajectory, np.mean([c.rating for c in cuts]), cuts[0].participant)

    known, unseen = (
        [trial(c[i : i + 4]) for i in range(0, len(c), 4)] for c in (cohort(12, 12), cohort(10, 4, 1))
    )
    guess = np.mean([example.rating for example in known])
    guessing = np.mean([10 * abs(example.rating - guess) for example in unseen])
    assert np.abs(errors(scorer_of(known), unseen)).mean() < 0.8 * guessing


def test_one_seed_repeats_and_another_differs():
    first, again, other = (train(cohort(6, 5), Options(seed=seed)).to_bytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("people", [1, 2])
def test_too_few_people_give_wide_intervals_that_say_so(people):
    examples = [replace(e, participant=str(i % people)) for i, e in enumerate(cohort(6, 5))]
    result = scorer_of(examples).score(examples[0].trajectory)
    assert not result.calibrated
    assert result.interval[1] - result.interval[0] >= 4.5


def test_conformal_intervals_cover_nine_in_ten():
    random = np.random.default_rng(0)
    covered = []
    for _ in range(200):
        spreads = random.uniform(0.1, 1, 120)
        misses = spreads * (random.normal(size=120) + np.repeat(random.normal(size=20), 6))
        found = calibrate(misses[:60], spreads[:60], np.repeat(np.arange(10), 6))
        covered.append(np.mean(np.abs(misses[60:]) <= found.margin + found.margin_per_spread * spreads[60:]))
    assert 0.88 < np.mean(covered) < 0.95


def test_unusable_recordings_are_named_and_left_out():
    examples = list(cohort(6, 5))
    spoilt = {
        "one-frame": lambda t: rows(t, slice(1)),
        "millimetres": lambda t: changed(t, position=1000 * t.position),
        "kiloseconds": lambda t: changed(t, time=t.time / 1000),
        "lost": lambda t: changed(t, valid=np.arange(len(t)) < 50),
    }
    for index, (name, spoil) in enumerate(spoilt.items()):
        examples[index] = replace(
            examples[index], trajectory=changed(spoil(examples[index].trajectory), source=name)
        )
    model = train(examples)
    assert [message.split(":")[0] for message in model.left_out] == list(spoilt)
    assert model.provenance.facts["recordings"] == len(examples) - len(spoilt)
    assert b"millimetres" not in model.to_bytes()  # a file's name may be a person's


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda e: [], "no recording"),
        (lambda e: [replace(example, rating=0.5) for example in e], "same rating"),
        (lambda e: [replace(example, rating=5 * example.rating) for example in e], "from 0 to 1"),
        (lambda e: [replace(e[0], rating=np.nan), *e[1:]], "from 0 to 1"),
        (lambda e: each(e, with_unseen_marker), "'marker' is missing from 100%"),
        (lambda e: each(e, lambda t: changed(t, position=1000 * t.position)), "--units"),
        (lambda e: each(e, lambda t: changed(t, time=1000 * t.time)), "--time-units"),
        (lambda e: each(e[:1], lambda t: changed(t, axes="unknown")) + e[1:], "--axes"),
    ],
)
def test_data_that_cannot_be_learnt_from_says_why(spoil, message):
    with pytest.raises(surgsdk.Error, match=message):
        train(spoil(cohort(6, 5)))


@pytest.mark.parametrize(
    "option",
    [{"arch": "cnn"}, {"recipe": "Auto"}, {"classes": 1}, {"classes": 17}, {"epochs": 0}, {"seed": -1}],
)
def test_a_wrong_option_is_named_before_any_training(option):
    with pytest.raises(surgsdk.Error, match=next(iter(option))):
        Options(**option)


def test_more_class_names_than_a_model_can_have_share_its_classes():
    assert Options().for_classes(list("abcdefghijklmnopqrstuvwxyz")).classes == 16


def test_a_trigger_is_an_input_but_a_counter_or_a_leaked_rating_is_not():
    def with_extras(example):
        frames = np.arange(len(example.trajectory))
        extras = {"trigger": frames // 50 % 2, "frame": frames, "grade": 0 * frames + example.rating}
        return replace(example, trajectory=changed(example.trajectory, extras=extras, rotation=None))

    examples = list(map(with_extras, cohort(6, 5)))
    scorer, trajectory = scorer_of(examples), examples[0].trajectory
    assert scorer.extras == ("trigger",)
    stream = scorer.stream()
    for time, position, trigger in zip(
        trajectory.time, trajectory.position, trajectory.extras["trigger"], strict=True
    ):
        stream.push(time, position, extras={"trigger": trigger})
    assert stream.score().score == scorer.score(trajectory).score
    with pytest.raises(surgsdk.Refused, match="'trigger' is missing"):
        scorer.score(changed(trajectory, extras={"trigger": np.nan * trajectory.time}))


def test_the_expert_range_is_that_of_the_best_rated():
    examples = cohort(12, 12)
    low, high = scorer_of(examples).expert_range["tool"]["straightness"]
    straightness = np.array(
        [surgsdk.metrics(example.trajectory)["tool"]["straightness"] for example in examples]
    )
    ratings = np.array([example.rating for example in examples])
    best = straightness[ratings >= np.quantile(ratings, 0.75, method="higher")]
    assert [low, high] == pytest.approx(np.quantile(best, [0.1, 0.9]), abs=1e-4)
    assert np.median(straightness[ratings < 0.3]) < np.median(best)


@pytest.fixture(scope="module")
def c_example(tmp_path_factory):
    need("cc")
    installed, program = sdk(packer.HOST), tmp_path_factory.mktemp("example") / "stream"
    flags = ["-std=c99", "-pedantic", "-Wall", "-Werror", f"-I{installed}/include"]
    run("cc", *flags, ROOT / "examples/stream.c", installed / "lib/libsurgsdk.a", "-lm", "-o", program)
    return program


@pytest.mark.parametrize("options", [{}, {"recipe": "paper", "epochs": 1}], ids=["auto", "paper"])
@pytest.mark.parametrize(("name", "scale"), [("tracing", (0, 2)), ("soccer", (1, 4))])
def test_real_recordings_of_a_new_person_get_one_score_from_python_the_cli_and_c(
    shared, c_example, tmp_path, name, scale, options
):
    examples = load_examples(read_sheet(shared / "data" / name / "labels.csv", scale))
    held_out = examples[0].participant
    train([e for e in examples[::2] if e.participant != held_out], Options(**options)).save(
        model := tmp_path / "m"
    )
    files = [example.trajectory.source for example in examples if example.participant == held_out][:4]

    scores = succeed("score", *files, "--model", model, "--format", "json", "-j", 1)
    for file, record in zip(files, json.loads(scores), strict=True):
        assert record["score"] == surgsdk.Scorer.load(model).score(file).score
        printed = subprocess.check_output([c_example, model], input=(ROOT / file).read_bytes())
        assert float(printed.split()[0]) == pytest.approx(record["score"], abs=1e-4)
