"""The bundled model that uses a target, on simulated people and lines that it has not seen."""

import numpy as np
import pytest
from pytest import approx

from benchmarks.accuracy import targets
from surgsdk import Error, Reason, Refused, Scorer, Trajectory
from surgsdk.simulate import Faults, Line, Misses, Style, simulate_incision, simulate_session, with_approach


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load("incision")


def incision(line=None, faults=None, seed=0):
    return simulate_incision(line or Line(), faults or Faults(), Misses(), Style(), seed).trajectory


@pytest.mark.parametrize("name", targets.WRONG)
def test_a_wrong_action_gets_under_3_or_a_refusal(scorer, name):
    assert (targets.wrong_scores(scorer, targets.WRONG[name], 20) >= 3).mean() <= 0.05


def test_following_a_curve_is_no_fault(scorer):
    straight, curved = (scorer.score(incision(line)).score for line in (Line(), Line(bend=1.4, dome=0.6)))
    assert straight > 8
    assert curved == approx(straight, abs=0.3)


def test_overshoot_never_raises_a_score(scorer):
    assert targets.overshoot_gains(scorer, 10).max() < 0.05


def test_neither_an_approach_nor_a_move_of_the_whole_scene_changes_a_score(scorer):
    approached, moved = targets.shifts(scorer, 20)
    assert np.nanmax(approached) <= 0.2
    assert np.nanmax(moved) < 0.02


def test_a_stream_finds_each_attempt_and_scores_it_as_if_alone(scorer):
    _, found, invented, shifts = targets.stream(scorer, 10, seed=1)
    assert (found, invented) == (10, 0)
    assert shifts.max() <= 0.2


def test_attempts_are_the_same_however_seldom_they_are_asked_for(scorer):
    session, spans = simulate_session([incision(seed=seed) for seed in range(3)], break_seconds=3)
    stream = scorer.stream(max_seconds=60)
    stream.extend(session.between(None, spans[-1][1] - 1))
    assert np.array(list(iter(stream.next_attempt, None))) == approx(np.array(spans[:2]), abs=0.4)
    assert stream.is_under_way
    stream.reset()
    assert (stream.next_attempt(), stream.is_under_way) == (None, False)


def test_attempts_that_a_full_stream_has_dropped_are_not_lost_in_silence(scorer):
    stream = scorer.stream(max_seconds=2, max_rate=90)
    stream.extend(incision())
    with pytest.raises(Error, match="longer than the stream can hold"):
        stream.next_attempt()
    assert stream.next_attempt() is None


def test_the_target_may_change_between_attempts(scorer):
    stream = scorer.stream()
    for line in Line(), Line(length=0.07, bend=1, heading=2):
        cut = incision(line)
        stream.reset()
        stream.target = cut.target
        stream.extend(cut)
        assert stream.score().score == scorer.score(cut.aimed_at(None), target=cut.target).score


def test_a_model_that_needs_a_target_says_so(scorer):
    scorer.score(incision())  # its stream is used again, and must not keep that target
    with pytest.raises(Error, match="needs a target"):
        scorer.score(incision().aimed_at(None))
    assert (scorer.needs_target, Scorer.load("cut").needs_target) == (True, False)


def test_a_model_that_needs_none_keeps_to_the_time_in_contact():
    plain, cut = Scorer.load("cut"), incision()
    alone = plain.score(cut.aimed_at(None)).score
    assert plain.score(with_approach(cut, 0.05)).score == approx(alone, abs=0.2)


def test_tracking_that_is_lost_until_the_end_is_no_short_cut(scorer):
    cut = incision()
    cut.valid[len(cut) // 2 :] = False
    with pytest.raises(Refused) as refusal:
        scorer.score(cut)
    assert refusal.value.reason is Reason.TRACKING_LOST


def test_a_headset_that_recentres_does_not_lift_the_blade(scorer):
    cut = incision(faults=Faults(tremor=0.0003))
    jumped = cut.position + (cut.time > cut.time.mean())[:, None, None] * [0, 0.02, 0]
    recentred = Trajectory(cut.time, jumped, cut.rotation, target=cut.target)
    assert scorer.score(recentred).score == approx(scorer.score(cut).score, abs=0.5)


def found_in(scorer, session):
    """The start, end and score of each attempt."""
    stream = scorer.stream(target=session.target, max_seconds=120)
    stream.extend(session)
    return np.array([(*attempt, stream.score().score) for attempt in iter(stream.next_attempt, None)])


@pytest.mark.parametrize("share", [0.2, 0.5, 0.7])
@pytest.mark.parametrize("jump", [(0, 0.0075, 0), (0, 0.02, 0), (0.3, 0.1, -0.2), (0.01, -0.01, 0.01)])
def test_a_headset_that_recentres_does_not_end_an_attempt(scorer, jump, share):
    cut = incision(Line(bend=0.8), Faults(tremor=0.0003))
    session, [(start, end), _] = simulate_session([cut, cut])
    session = session.between(None, end + 3)
    expected = found_in(scorer, session)
    session.position[session.time > start + share * (end - start)] += jump
    assert found_in(scorer, session) == approx(expected, abs=0.4)


@pytest.mark.parametrize("shortfall", [0, 0.3])
@pytest.mark.parametrize("seconds_away", [1, 5])
def test_a_tool_that_the_scene_puts_away_ends_its_attempt(scorer, shortfall, seconds_away):
    cut = incision(faults=Faults(shortfall=shortfall))
    away = (
        cut.position[-1] + [0, 0.1, 0] + np.random.default_rng(0).normal(0, 1e-4, (90 * seconds_away, 1, 3))
    )
    position = np.concatenate([cut.position, away, cut.position, *[away] * 4])
    session = Trajectory(np.arange(len(position)) / 90, position, cut.rotation[[0] * len(position)])
    alone = scorer.score(session[: len(cut)], target=cut.target).score
    assert found_in(scorer, session.aimed_at(cut.target))[:, 2] == approx([alone, alone], abs=0.2)


@pytest.mark.parametrize("misses", [Misses(backwards=True), Misses(offset=0.04)])
def test_a_gross_miss_is_uncalibrated_but_cannot_be_a_good_cut(scorer, misses):
    result = scorer.score(simulate_incision(Line(), Faults(), misses, Style(), 0).trajectory)
    assert (result.calibrated, result.interval[1] < 4) == (False, True)
