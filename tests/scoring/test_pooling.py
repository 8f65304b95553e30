"""One person's attempts, pooled and set beside a pass mark."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from samples import attempt, cut, scorer_with, stored_model

from surgsdk import Error, Scorer
from surgsdk.model.file import Model, Pooling, pack, unpack
from surgsdk.training.assembly.pooling import calibrate_pooling

POINTS = st.floats(0, 10, width=32)


@pytest.fixture(scope="module")
def scorer():
    return scorer_with(Pooling(lasting=0.75, fading=2), scale=(6, 30))


def test_attempts_remove_only_the_error_that_is_not_the_persons(scorer):
    level = scorer.pool([attempt(6)] * 4)
    assert (level.score, level.attempts, level.calibrated) == (6, 4, True)
    assert (level.lasting, level.fading) == approx((0.75, 1))
    assert level.interval == approx((4.75, 7.25))
    assert scorer.pool([attempt(6)] * 10_000).interval == approx((5.25, 6.75), abs=1e-3)


def test_an_erratic_person_gets_a_wider_interval(scorer):
    steady, erratic = (scorer.pool(map(attempt, scores)) for scores in ([5, 5, 5, 5], [1, 9, 1, 9]))
    assert erratic.score == steady.score
    assert erratic.fading > 2 * steady.fading


def test_more_attempts_is_the_number_that_settles_it(scorer):
    def outcome(count):
        return scorer.pool([attempt(6)] * count).decide(4.9)

    needed = 2 + outcome(2).more_attempts
    assert [outcome(count).outcome for count in (2, needed - 1, needed)] == ["undecided", "undecided", "pass"]
    assert outcome(needed).more_attempts == 0


def test_no_number_of_attempts_settles_a_mark_within_the_persons_own_error(scorer):
    assert scorer.pool([attempt(6)] * 3).decide(6.7).more_attempts is None
    assert scorer.pool([attempt(6)] * 3).decide(9).outcome == "fail"


@given(st.lists(POINTS, min_size=1, max_size=30), POINTS)
def test_any_attempts_give_a_level_on_the_scale_and_an_outcome_that_fits_it(scorer, scores, mark):
    level = scorer.pool(map(attempt, scores))
    low, high = level.interval
    assert 0 <= low <= level.score <= high <= 10
    assert level.score == approx(np.mean(scores), abs=1e-5)
    assert scorer.pool(map(attempt, scores[::-1])).interval == approx(level.interval, abs=1e-5)
    assert level.decide(mark).outcome == ("pass" if low >= mark else "fail" if high < mark else "undecided")


def test_uncalibrated_attempts_widen_the_interval_and_enough_of_them_uncalibrate_it(scorer):
    odd = attempt(6, reach=5, calibrated=False)
    none, one, two = (scorer.pool([odd] * count + [attempt(6)] * (3 - count)) for count in range(3))
    assert none.lasting < one.lasting < two.lasting
    assert [none.calibrated, one.calibrated, two.calibrated] == [True, True, False]


@pytest.mark.parametrize("name", ["auto", "cut", "skill"])
def test_a_model_of_format_1_pools_cautiously(name):
    scorer = Scorer.load(stored_model(name))
    result = scorer.score(cut())
    reach = max(result.score - result.interval[0], result.interval[1] - result.score)
    level = scorer.pool([result] * 100)
    assert not level.calibrated
    assert level.lasting >= 0.79 * reach
    assert scorer.scale == scorer.model.provenance.scale


def test_scores_come_on_the_raters_scale_too(scorer):
    result, stream = scorer.score(cut()), scorer.stream()
    stream.extend(cut())
    assert [result.rating, stream.score().rating] == approx([6 + 2.4 * result.score] * 2)
    assert scorer.pool([attempt(5)]).rating == 18
    assert scorer_with(None, scale=(300, 60)).pool([attempt(7.5)]).rating == 120
    assert scorer_with(None, scale=None).score(cut()).rating is None


def test_errors_among_the_results_are_passed_over(scorer):
    assert scorer.pool(scorer.score_many([cut(), "missing.csv", cut(1)])).attempts == 2


@pytest.mark.parametrize(
    "results", [[], [Error("lost")], [6.0], attempt(6), [attempt(math.nan)], [attempt(12)]]
)
def test_what_cannot_be_pooled_is_an_error(scorer, results):
    with pytest.raises(Error):
        scorer.pool(results)


@pytest.mark.parametrize("mark", [-1, 18, math.nan, "6", None])
def test_a_pass_mark_is_on_the_scale(scorer, mark):
    with pytest.raises(Error, match="from 0 to 10"):
        scorer.pool([attempt(6)]).decide(mark)


@pytest.mark.parametrize("tag", [b"POOL", b"SCAL"])
@pytest.mark.parametrize("values", [[1], [1, 1, 1], [1, math.nan]])
def test_a_damaged_section_is_refused(scorer, tag, values):
    with pytest.raises(Error, match="damaged"):
        Scorer.load(pack(unpack(scorer.model.to_bytes()) | {tag: np.array(values, "<f4").tobytes()}))


def test_pooling_is_kept_in_the_file(scorer):
    changed = replace(scorer.model, pooling=Pooling(1.5, 2.5))
    assert Model.from_bytes(changed.to_bytes()).pooling == Pooling(1.5, 2.5)


def people(count, attempts, seed):
    """Scores and ratings whose errors have a deviation of 1 between people, and of 2 within one."""
    random = np.random.default_rng(seed)
    level = random.uniform(3, 7, (count, 1))
    scores = level + random.normal(0, 1, (count, 1)) + random.normal(0, 0.5, (count, attempts))
    rated = level + random.normal(0, math.sqrt(4 - 0.25), (count, attempts))
    return scores.clip(0, 10), rated, np.repeat(np.arange(count), attempts)


def test_calibration_finds_both_errors_and_its_intervals_hold_for_new_people():
    scores, rated, who = people(400, 10, seed=0)
    pooling = calibrate_pooling(scores.ravel(), rated.ravel(), who)
    assert (pooling.lasting, pooling.fading) == approx((1.645, 2 * 1.645), rel=0.1)
    scorer, (scores, rated, _) = scorer_with(pooling), people(600, 25, seed=1)
    for count in 3, 5, 25:
        low, high = np.transpose([scorer.pool(map(attempt, own[:count])).interval for own in scores])
        truth = rated[:, :count].mean(1)
        assert 0.85 <= np.mean((low <= truth) & (truth <= high)) <= 0.95


@pytest.mark.parametrize(("count", "attempts"), [(4, 50), (50, 1), (0, 1)])
def test_too_few_people_or_no_repeats_calibrate_nothing(count, attempts):
    scores, rated, who = people(count, attempts, seed=0)
    assert calibrate_pooling(scores.ravel(), rated.ravel(), who) is None
