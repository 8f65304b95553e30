"""What the default recipe promises of every model that it trains."""

import functools
import runpy
from dataclasses import replace

import alterations as alter
import numpy as np
import pytest
from commands import run, succeed
from hypothesis import given
from hypothesis import strategies as st
from samples import changed, cohort, rows
from scipy.optimize import nnls
from scipy.stats import spearmanr

import surgsdk
from surgsdk.model.caveats import caveats
from surgsdk.sheets import read_sheet
from surgsdk.simulate import Faults, Style, simulate_cut, simulate_procedures
from surgsdk.training.costs.regression import _Ridge, _solve_non_negative
from surgsdk.training.demonstrations import train_on_demonstrations
from surgsdk.training.examples import Example, load_examples
from surgsdk.training.finetune import finetune
from surgsdk.training.picking import pick
from surgsdk.training.train import train

pytestmark = pytest.mark.slow


def scorer_of(model):
    return surgsdk.Scorer.load(model.to_bytes())


def scores(model, trajectories):
    return np.array([scorer_of(model).score(each).score for each in trajectories])


def recordings(examples):
    return [example.trajectory for example in examples]


def rated_at_random(examples, seed=0):
    random = np.random.default_rng(seed)
    return [replace(example, rating=random.uniform()) for example in examples]


@functools.cache
def procedures():
    return [
        Example(each.trajectory, each.score / 10, name) for name, *_, each in simulate_procedures(14, 1, 2, 0)
    ]


@functools.cache
def procedure_model():
    return train(procedures()[:14])


def reach(random, metres=0.1, seconds=2.0):
    phase = np.linspace(-0.1, 1.1, int(108 * seconds)).clip(0, 1)
    path = np.c_[metres * phase**2 * (3 - 2 * phase), 0.004 * np.sin(3 * phase), 0 * phase]
    return surgsdk.Trajectory(np.arange(len(phase)) / 90, 1 + path + random.normal(0, 1e-4, path.shape))


@pytest.mark.parametrize(("change", "size"), [(alter.shaky, 0.004), (alter.wobbly, 1.2)])
def test_a_gross_fault_ruins_a_score_though_the_ratings_never_met_it(change, size):
    def attempt(seed):
        shortfall = 0.4 * (seed % 5) / 4
        return Example(
            simulate_cut(Faults(shortfall=shortfall), Style(), seed).trajectory,
            1 - 2 * shortfall,
            f"P{seed % 8}",
        )

    model, good = train([attempt(seed) for seed in range(40)]), attempt(45).trajectory
    before, after = scores(model, [good, change(good, size)])
    assert before > 8
    assert after < 4


def test_what_is_fixed_for_each_of_a_few_people_gets_no_weight():
    random = np.random.default_rng(0)
    examples = [
        Example(reach(random, (0.3 + 0.02 * person) * random.normal(1, 0.01)), person / 7, f"P{person}")
        for person in range(8)
        for _ in range(6)
    ]
    short, long = scores(
        train(examples), [reach(np.random.default_rng(1), metres) for metres in (0.34, 0.374)]
    )
    assert long == pytest.approx(short, abs=0.5)


def test_a_squeeze_after_a_reach_is_part_of_the_action():
    def attempt(random, force):
        still = alter.waiting(reach(random), seconds=3, metres=0.0005)
        return changed(still, extras={"gripper": force * np.exp(-np.square((still.time - 7) / 0.3))})

    random = np.random.default_rng(0)
    examples = [
        Example(attempt(random, 0.2 + force), force, f"P{i % 8}") for i, force in enumerate(random.random(48))
    ]
    weak, strong = scores(train(examples), [attempt(random, force) for force in (0.3, 1.1)])
    assert strong > weak + 5


def test_fine_work_after_a_long_approach_is_part_of_the_action():
    def attempt(random, metres):
        time = np.arange(1500) / 60
        path = np.c_[
            0.3 * time.clip(0, 1), metres * np.sin(random.uniform(3, 4) * time) * (time > 2), 0 * time
        ]
        return surgsdk.Trajectory(time, 1 + path + random.normal(0, 1e-4, path.shape))

    random = np.random.default_rng(0)
    examples = [
        Example(attempt(random, 0.012 - 0.006 * r), r, f"P{i % 8}") for i, r in enumerate(random.random(40))
    ]
    wide, neat = scores(train(examples), [attempt(random, metres) for metres in (0.011, 0.007)])
    assert neat > wide + 3


def test_slow_is_good_where_the_ratings_say_so():
    random = np.random.default_rng(0)
    examples = [
        Example(reach(random, seconds=2 + 3 * r), r, f"P{i % 7}") for i, r in enumerate(random.random(35))
    ]
    quick, slow = scores(train(examples), [reach(random, seconds=seconds) for seconds in (2.3, 4.7)])
    assert slow > quick + 4


def test_a_left_hander_is_scored_as_a_right_hander():
    scorer = scorer_of(procedure_model())
    for recording in recordings(procedures()[14:20]):
        assert scorer.score(alter.left_handed(recording)).score == pytest.approx(
            scorer.score(recording).score, abs=0.01
        )


def test_noise_from_seven_people_leaves_a_procedure_with_its_prior():
    known, others = procedures()[:14], recordings(procedures()[14:])
    first, second = (scores(train(rated_at_random(known, seed)), others) for seed in (0, 1))
    assert spearmanr(first, second)[0] > 0.9
    assert spearmanr(first, [example.rating for example in procedures()[14:]])[0] > 0.5


def test_three_trials_in_one_recording_get_no_calibrated_score():
    model = train(procedures())
    assert model.scoring.calibrated
    (result,) = scorer_of(model).score_many([alter.joined(recordings(procedures()[:3]), rest=20)])
    assert isinstance(result, surgsdk.Refused) or not result.calibrated


@given(st.integers(0, 2**32))
def test_a_live_score_is_that_of_the_same_frames_from_a_file(seed):
    random, whole, scorer = (
        np.random.default_rng(seed),
        procedures()[0].trajectory,
        scorer_of(procedure_model()),
    )
    stream, fed = scorer.stream(), 0
    for end in np.sort(random.choice(len(whole), 4, replace=False)) + 1:
        stream.extend(rows(whole, slice(fed, end)))
        fed = end
        (expected,) = scorer.score_many([rows(whole, slice(end))])
        if isinstance(expected, surgsdk.Refused):
            with pytest.raises(surgsdk.Refused):
                stream.score()
        else:
            assert stream.score().score == expected.score


def test_jitter_is_not_taken_for_turning_in_a_procedure():
    clean = recordings(procedures()[14:20])
    jittery = [alter.jittery(each, 0.0007) for each in clean]
    assert np.mean(scores(procedure_model(), jittery) - scores(procedure_model(), clean)) == pytest.approx(
        0, abs=0.25
    )


def test_a_recentring_in_a_long_procedure_leaves_its_score_alone():
    recording = procedures()[0].trajectory
    plain, recentred = scores(procedure_model(), [recording, alter.recentred(recording, 0.3, 0.5)])
    assert recentred == pytest.approx(plain, abs=0.1)


def test_a_model_never_refuses_what_it_learnt_from():
    examples = cohort(8, 5)
    odd = replace(
        examples[0], trajectory=changed(examples[0].trajectory, position=examples[0].trajectory.position * 6)
    )
    model = train([odd, *examples[1:]])
    assert not model.left_out
    assert len(scores(model, [odd.trajectory, *recordings(examples[1:])])) == len(examples)


def test_a_model_says_when_it_is_no_better_than_the_mean():
    assert not caveats(train(cohort(8, 5)))
    (caveat,) = caveats(train(rated_at_random(cohort(8, 5))))
    assert "no better than guessing the mean" in caveat


@given(st.integers(0, 2**32), st.sampled_from([12, 40]))
def test_the_solver_finds_what_scipy_does(seed, count):
    random = np.random.default_rng(seed)
    own = random.normal(size=(count, 1)) + random.normal(size=(count, 30))
    design, targets = np.vstack([own, 0.3 * np.eye(30)]), random.normal(size=count + 30)
    found = _solve_non_negative(_Ridge(own, np.full(30, 0.3**2)), design.T @ targets, np.zeros(30, bool))
    np.testing.assert_allclose(found, nnls(design, targets)[0], atol=1e-6)


def experts(examples, count=10):
    return recordings(sorted(examples, key=lambda example: -example.rating)[:count])


@pytest.mark.parametrize("examples", [lambda: cohort(20, 5), procedures], ids=["strokes", "procedures"])
def test_demonstrations_alone_rank_other_attempts(examples):
    model = train_on_demonstrations(experts(examples()))
    results = scorer_of(model).score_many(recordings(examples()))
    scored = [
        (r.score, e.rating) for r, e in zip(results, examples(), strict=True) if isinstance(r, surgsdk.Result)
    ]
    assert len(scored) > 0.9 * len(results)
    assert spearmanr(*zip(*scored, strict=True))[0] > 0.7
    assert scores(model, experts(examples())).mean() == pytest.approx(8.5, abs=0.3)
    assert not model.scoring.calibrated


def test_ratings_improve_a_model_of_demonstrations():
    def error(model):
        results = scorer_of(model).score_many(recordings(cohort(10, 5, seed=9)))
        return np.mean(
            [
                abs(getattr(r, "score", 5) - 10 * e.rating)
                for r, e in zip(results, cohort(10, 5, seed=9), strict=True)
            ]
        )

    shown = train_on_demonstrations(experts(cohort(20, 5)))
    tuned = finetune(shown, cohort(20, 5)[::4])
    assert error(tuned) < 0.8 * error(shown)
    assert tuned.scoring.calibrated
    assert not caveats(tuned)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda shown: shown[:4], "too few"),
        (lambda shown: shown[:1] * 10, "copies"),
        (
            lambda shown: [*shown, changed(shown[0], position=shown[0].position * 4)],
            "inconsistent.*\n.*recording 11",
        ),
        (lambda shown: [*shown, changed(shown[0], time=shown[0].time * 9)], "inconsistent"),
    ],
)
def test_poor_demonstrations_get_a_clear_error(change, message):
    with pytest.raises(surgsdk.Error, match=message):
        train_on_demonstrations(change(experts(cohort(20, 5))))


def test_picks_spread_over_people_and_levels():
    examples = cohort(20, 5)
    picked = [
        examples[index] for index in pick(recordings(examples), 10, [each.participant for each in examples])
    ]
    assert len({each.participant for each in picked}) == 10
    assert np.ptp([each.rating for each in picked]) > 0.7


def test_from_demonstrations_to_a_pick_on_the_command_line(tmp_path):
    folder, model = tmp_path / "cuts", tmp_path / "shown.surgmodel"
    succeed("simulate", folder, "--participants", 6, "--cuts", 4)
    paths = sorted(folder.rglob("P*.csv"))
    shown = sorted(paths, key=lambda path: -surgsdk.Scorer.load("cut").score(path).score)[:8]
    assert "8 demonstrations" in run("train", "--demonstrations", *shown, "--output", model).stderr
    assert "uncalibrated" in succeed("info", model)
    for given_as in ([folder], [folder / "labels.csv", "--model", "cut"]):
        picked = succeed("pick", *given_as, "--count", 6).splitlines()
        assert len(set(picked) & set(map(str, paths))) == 6
    assert "cannot be picked" in run("pick", folder, "--count", 25).stderr
    assert run("train", "--demonstrations", *shown, "--scale", 1, 5, "--output", model).exit_code == 2


def test_one_recording_of_each_person_teaches_more_than_the_prior():
    random = np.random.default_rng(0)
    examples = [
        Example(reach(random, seconds=2 + 3 * r), 1 - r, f"P{i}") for i, r in enumerate(random.random(18))
    ]
    quick, slow = scores(train(examples), [reach(random, seconds=seconds) for seconds in (2.3, 4.7)])
    assert quick > slow + 4


def test_pauses_do_not_pass_for_care_in_real_tracing(shared):
    pauses = runpy.run_path(str(shared / "accuracy/battery.py"))["pauses"]
    examples = load_examples(read_sheet(shared / "data/tracing/labels.csv", (0, 2)))
    model, unseen = train(examples[:300]), recordings(examples[300::3])
    halting = [pauses(each, None, count=5, seconds=0.5) for each in unseen]
    assert np.mean(scores(model, halting) > scores(model, unseen) + 0.3) < 0.05
