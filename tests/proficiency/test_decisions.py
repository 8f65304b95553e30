"""The statistics behind the outcomes."""

import numpy as np
import pytest
from pytest import approx
from samples import cohort

from surgsdk import Error, Result, Scorer
from surgsdk.proficiency.contrast import Group, contrasting_groups
from surgsdk.proficiency.person import steady_from, trend_of
from surgsdk.training.train import train


def test_groups_of_equal_spread_part_half_way():
    found = contrasting_groups(Group("novices", [3, 4, 5]), Group("experts", [5, 6, 7]))
    assert (found.pass_mark, found.false_passes, found.false_fails) == approx((5, 0.1587, 0.1587), abs=1e-4)


def test_the_mark_is_where_unequal_curves_cross():
    found = contrasting_groups(Group("novices", [1, 3, 5]), Group("experts", [7.5, 8, 8.5]))
    assert found.novices.curve.pdf(found.pass_mark) == approx(
        found.experts.curve.pdf(found.pass_mark), rel=0.03
    )
    assert 5.5 < found.pass_mark < 8


def test_a_group_of_one_has_no_curve():
    with pytest.raises(Error, match="experts has 1"):
        contrasting_groups(Group("novices", [1, 3]), Group("experts", [8]))


@pytest.mark.parametrize("attempts", [6, 10, 30])
def test_a_steady_person_seldom_seems_to_have_a_trend(attempts):
    scores = np.random.default_rng(0).normal(6, 1, (500, attempts))
    assert np.mean([trend_of(own.tolist()) is not None for own in scores]) < 0.07
    assert trend_of([6.0] * attempts) is None


def test_the_attempts_since_a_change_count_and_never_fewer_than_five():
    assert steady_from([2, 3, 2, 3] + [8, 7] * 6) == 4
    assert steady_from([8, 7] * 6 + [2, 3, 2]) == 10
    assert steady_from(list(range(30))) == 25
    assert steady_from([8, 7] * 6) == steady_from([]) == 0


@pytest.mark.slow
def test_a_simulated_class_has_few_false_passes_and_its_clear_cases_are_decided():
    scorer, course = Scorer.load(train(cohort(20, 10, seed=11))), cohort(30, 15, seed=12)
    gaps, outcomes = [], []
    for name in dict.fromkeys(example.participant for example in course):
        own = [example for example in course if example.participant == name]
        truth = 10 * np.mean([example.rating for example in own])
        results = [r for r in scorer.score_many(e.trajectory for e in own) if isinstance(r, Result)]
        for mark in range(3, 10):
            gaps.append(truth - mark)
            outcomes.append(scorer.pool(results[:5]).decide(mark).outcome)
    gaps, outcomes = np.array(gaps), np.array(outcomes)
    assert np.mean(outcomes[gaps < 0] == "pass") <= 0.05
    assert np.mean(outcomes[abs(gaps) >= 2] != "undecided") >= 0.8
