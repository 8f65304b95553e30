"""The tracker is not the trainee, and worse never scores better."""

import runpy
from functools import partial

import alterations as alter
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import changed, cut, stored_model

import surgsdk
from surgsdk.model.inputs import SEQUENCE, Inputs, Tool
from surgsdk.simulate import Faults, Style, simulate_cohort, simulate_cut

BUNDLED = surgsdk.Scorer.load("cut")
FORMAT_1 = surgsdk.Scorer.load(stored_model("auto"))
PERFECT = simulate_cut(Faults(), Style(), seed=0).trajectory
seeds = st.integers(0, 200)

TRACKERS = {
    "a short wait": partial(alter.waiting, seconds=1, metres=0.002),
    "a long wait": partial(alter.waiting, seconds=12, metres=0.003),
    "a little jitter": partial(alter.jittery, metres=0.0003),
    "much jitter": partial(alter.jittery, metres=0.0009),
    "three decimals": lambda trajectory: changed(trajectory, position=trajectory.position.round(3)),
    "45 Hz logged at 90": partial(alter.held, frames=2),
    "30 Hz logged at 90": partial(alter.held, frames=3),
    "a small recentring": partial(alter.recentred, metres=0.008),
    "a large recentring": partial(alter.recentred, metres=0.4, radians=0.6),
    "a short freeze": partial(alter.frozen, frames=14),
}
FAULTS = {
    "tremor": (alter.shaky, [0.001, 0.002, 0.004, 0.008, 0.016]),
    "wobble": (alter.wobbly, [0.3, 0.5, 0.8, 1.2, 1.6]),
    "detour": (alter.detouring, [0.005, 0.01, 0.02, 0.04]),
    "hesitation": (alter.hesitating, [0.5, 1, 2, 4, 8, 16]),
}


def shifts(scorer, change, count=30):
    return np.array(
        [scorer.score(change(cut(seed))).score - scorer.score(cut(seed)).score for seed in range(count)]
    )


@pytest.mark.parametrize("tracker", TRACKERS)
def test_what_a_tracker_does_leaves_the_score_alone(tracker):
    found = shifts(BUNDLED, TRACKERS[tracker])
    assert abs(found.mean()) < 0.35
    assert np.mean(np.abs(found) > 1) < 0.05


@pytest.mark.parametrize(
    "tracker", ["a long wait", "45 Hz logged at 90", "a small recentring", "a large recentring"]
)
def test_a_model_of_format_1_gets_the_same_cleaning(tracker):
    assert abs(shifts(FORMAT_1, TRACKERS[tracker], count=8).mean()) < 0.6


def test_jitter_does_not_hide_a_small_recentring():
    small, large = (
        shifts(BUNDLED, lambda each, metres=metres: alter.jittery(alter.recentred(each, metres), 0.0008))
        for metres in (0.012, 0.1)
    )
    assert small.mean() == pytest.approx(large.mean(), abs=0.3)


def test_a_view_of_places_undoes_only_a_jump_that_all_tools_share():
    inputs = Inputs((Tool("a", False, -1), Tool("b", False, -1)), view=SEQUENCE, rate=10)
    time = np.arange(270) / 90
    steady = 0.03 * time[:, None, None] * np.ones((1, 2, 3)) + [[1], [1.3]]

    def gain(tools):
        jumped = steady + (time > 1.5)[:, None, None] * np.c_[tools] * [0.05, 0, 0]
        before, after = (
            inputs.motion(surgsdk.Trajectory(time, each, tools=("a", "b"))).windows(0)
            for each in (steady, jumped)
        )
        return np.abs(after - before).max()

    assert gain([1, 1]) < 0.001
    assert gain([1, 0]) == pytest.approx(0.05, abs=0.005)


def test_a_freeze_in_slow_work_is_lost_tracking_though_its_jump_is_small():
    slow = changed(PERFECT, position=PERFECT.position * 0.5, time=PERFECT.time * 3)
    with pytest.raises(surgsdk.Refused, match="freezes"):
        BUNDLED.score(alter.frozen(slow, 20))


def test_a_long_freeze_is_lost_tracking():
    with pytest.raises(surgsdk.Refused, match="freezes") as caught:
        BUNDLED.score(alter.frozen(PERFECT, 80))
    assert caught.value.reason == "tracking_lost"


@given(seeds)
def test_smoothed_poses_are_not_calibrated(seed):
    assert not BUNDLED.score(alter.smoothed(cut(seed), 2)).calibrated


def test_a_steady_wrist_is_scored():
    steady = changed(PERFECT, rotation=PERFECT.rotation[[0] * len(PERFECT)])
    assert BUNDLED.score(steady).score == pytest.approx(BUNDLED.score(PERFECT).score, abs=0.5)
    assert BUNDLED.score(PERFECT).score > 9
    assert BUNDLED.score(PERFECT).calibrated


@pytest.mark.parametrize("fault", FAULTS)
@given(seeds)
def test_more_of_a_fault_never_raises_the_score(fault, seed):
    change, sizes = FAULTS[fault]
    results = BUNDLED.score_many([cut(seed), *(change(cut(seed), size) for size in sizes)])
    scores = [result.score for result in results if not isinstance(result, surgsdk.Refused)]
    assert np.diff(scores).max(initial=0) < 0.1


@pytest.mark.parametrize("fault", FAULTS)
def test_a_gross_fault_ruins_a_perfect_cut(fault):
    change, sizes = FAULTS[fault]
    (result,) = BUNDLED.score_many([change(PERFECT, sizes[-1])])
    assert isinstance(result, surgsdk.Refused) or result.score < 3


def test_far_beyond_the_training_range_the_interval_widens():
    near, far = (BUNDLED.score(alter.shaky(PERFECT, metres)) for metres in (0.008, 0.03))
    assert far.score < near.score
    assert far.interval[1] - far.score > near.interval[1] - near.score
    assert not far.calibrated


@given(seeds)
def test_several_cuts_in_one_recording_get_no_calibrated_score(seed):
    (result,) = BUNDLED.score_many([alter.joined([cut(seed + i) for i in range(3)], rest=20)])
    assert isinstance(result, surgsdk.Refused) or not result.calibrated


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_predict_rejects_what_is_not_a_number(value):
    windows = BUNDLED.windows(PERFECT)
    windows[0, 0, -1] = value
    with pytest.raises(surgsdk.Error, match="finite"):
        BUNDLED.predict(windows)


@pytest.mark.slow
def test_the_bundled_model_passes_the_battery(shared):
    battery = runpy.run_path(str(shared / "accuracy/battery.py"))
    cuts = [each.trajectory for _, each in simulate_cohort(20, 8, seed=77)]
    found = battery["run"](BUNDLED, cuts, battery["ROWS"])
    assert len(found) == len(battery["ROWS"])
    assert {name: row for name, row in found.items() if battery["falls_short"](*row)} == {}
