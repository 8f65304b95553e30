"""What a trained model learns to refuse, and to accept."""

import numpy as np
import pytest
from samples import changed, cohort, cut, rows
from scipy.interpolate import PchipInterpolator

import surgsdk
from surgsdk.training.examples import Example
from surgsdk.training.train import train

pytestmark = pytest.mark.slow


def scorer_for(trajectories):
    examples = [Example(each, i % 3 / 2, f"P{i % 8}") for i, each in enumerate(trajectories)]
    return surgsdk.Scorer.load(train(examples).to_bytes())


def reasons(scorer, trajectories):
    return [getattr(outcome, "reason", None) for outcome in scorer.score_many(trajectories)]


def two_hands(random, is_drill):
    """In a drill, hands of any speed and reach move together. Otherwise each goes its own way."""
    time = np.arange(0, random.uniform(2, 5), 1 / 60)
    points = random.uniform(size=(random.integers(4, 12), 2, 3))
    if is_drill:
        points[:, 1] = points[:, 0] + 0.1 * points[:, 1]
    path = PchipInterpolator(np.linspace(0, time[-1], len(points)), points)(time)
    return surgsdk.Trajectory(time, path * np.exp(random.uniform(-3, 0)) + [[0, 0, 0], [0.4, 0, 0]])


def test_random_motion_is_refused_by_a_model_of_very_varied_drills():
    random = np.random.default_rng(0)
    scorer = scorer_for([two_hands(random, True) for _ in range(120)])
    assert reasons(scorer, [two_hands(random, True) for _ in range(100)]).count(None) >= 97
    assert reasons(scorer, [two_hands(random, False) for _ in range(100)]).count("unfamiliar_motion") >= 80


def test_rounding_that_is_small_beside_the_motion_is_accepted():
    large = [changed(e.trajectory, position=e.trajectory.position * 20) for e in cohort(8, 5)]
    scorer, rounded = scorer_for(large), changed(large[0], position=large[0].position.round(3))
    assert scorer.score(rounded).score == pytest.approx(scorer.score(large[0]).score, abs=0.1)


def test_one_dropout_in_training_does_not_make_all_later_ones_pass():
    def with_dropout(whole):
        return rows(whole, np.r_[:100, 190 : len(whole)])

    first, *rest = (example.trajectory for example in cohort(8, 5))
    assert reasons(scorer_for([with_dropout(first), *rest]), [with_dropout(cut())]) == ["tracking_lost"]


def test_a_stop_as_long_as_the_stroke_is_scored_though_no_one_in_training_stopped():
    def stroke(seed, stop):
        random = np.random.default_rng(seed)
        phase = np.linspace(0, 1, random.integers(110, 130))
        phase = np.r_[phase[:60], [phase[60]] * stop, phase[60:]]
        path = np.c_[0.1 * phase**2 * (3 - 2 * phase), 0.01 * np.sin(3 * phase), 0.003 * np.sin(7 * phase)]
        return surgsdk.Trajectory(np.arange(len(phase)) / 60, 1 + path + random.normal(0, 5e-5, path.shape))

    scorer = scorer_for([stroke(seed, 0) for seed in range(25)])
    assert reasons(scorer, [stroke(seed, 120) for seed in range(25, 35)]) == [None] * 10


def test_a_channel_in_other_units_is_named():
    def gripping(whole, scale):
        return changed(
            whole, extras={"grip": scale * (1 + np.sin(whole.time)), "jaw": np.cos(9 * whole.time)}
        )

    scorer = scorer_for([gripping(example.trajectory, 1) for example in cohort(8, 5)])
    with pytest.raises(surgsdk.Refused, match="of 'grip' is far higher"):
        scorer.score(gripping(cut(), 100))


def test_an_example_of_a_path_says_to_read_it():
    with pytest.raises(surgsdk.Error, match=r"surgsdk\.read"):
        Example("trial.csv", 1, "P1")
