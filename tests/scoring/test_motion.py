"""What trackers and loggers do to a motion changes neither its score nor its metrics."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import changed, cut, rows, stored_model

import surgsdk
from surgsdk.model.inputs import RANDOM_WINDOWS, SEQUENCE, STROKE, Inputs, Tool
from surgsdk.motion.rounding import rounding
from surgsdk.motion.tracking import tracked
from surgsdk.simulate import Faults, Hesitation, Style, Swerve, simulate_cut

BUNDLED = surgsdk.Scorer.load("cut")
PAPER = surgsdk.Scorer.load(stored_model("cut"))
seeds = st.integers(0, 200)


def score(trajectory, scorer=BUNDLED):
    return scorer.score(trajectory).score


@given(seeds)
def test_the_frame_rate_moves_the_score_by_less_than_a_tenth(seed):
    scores = [score(cut(seed, rate)) for rate in (72, 90, 120)]
    assert np.ptp(scores) < 0.1


@given(seeds)
def test_one_frame_fewer_moves_the_score_by_less_than_a_tenth(seed):
    whole = cut(seed)
    for kept in (slice(1, None), slice(None, -1), np.arange(len(whole)) != 100):
        assert score(rows(whole, kept)) == pytest.approx(score(whole), abs=0.1)


@given(seeds)
def test_uneven_frames_move_the_score_by_less_than_a_tenth(seed):
    fine = cut(seed, 1000)
    kept = np.r_[0, np.cumsum(np.random.default_rng(seed).integers(6, 17, len(fine)))]
    assert score(rows(fine, kept[kept < len(fine)])) == pytest.approx(score(cut(seed)), abs=0.1)


@given(seeds)
def test_quaternion_signs_and_repeated_frames_change_nothing(seed):
    random, whole = np.random.default_rng(seed), cut(seed)
    flipped = changed(whole, rotation=whole.rotation * random.choice([-1, 1], (len(whole), 1, 1)))
    repeated = rows(flipped, np.repeat(np.arange(len(whole)), random.integers(1, 3, len(whole))))
    assert score(repeated) == score(whole)
    assert score(repeated, PAPER) == score(whole, PAPER)


@given(seeds)
def test_epoch_times_and_a_distant_origin_keep_the_score(seed):
    whole = cut(seed)
    moved = changed(whole, time=whole.time + 1.8e9, position=whole.position + 30)
    assert score(moved) == pytest.approx(score(whole), abs=0.05)


LOSSES = {
    "flag": ("valid", False),
    "nan": ("position", np.nan),
    "sentinel": ("position", -3.697314e28),
    "origin": ("position", 0),
    "zero quaternion": ("rotation", 0),
}


def losing(trajectory, loss, frames):
    field, value = LOSSES[loss]
    values = getattr(trajectory, field).copy()
    values[frames] = value
    return changed(trajectory, **{field: values})


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("frames", [[0], [120], [120, 121], [120, 122], [-2, -1]])
def test_lost_frames_are_as_good_as_absent(loss, frames):
    whole = cut()
    kept = np.ones(len(whole), bool)
    kept[frames] = False
    assert (tracked(losing(whole, loss, frames))[:, 0] == kept).all()
    assert score(losing(whole, loss, frames)) == pytest.approx(score(rows(whole, kept)), abs=0.02)


@given(seeds, st.integers(1, 3), st.floats(0.02, 2))
def test_a_glitch_that_the_tracker_calls_valid_is_as_good_as_absent(seed, frames, metres):
    whole = cut(seed)
    glitch = (np.arange(len(whole)) - 100) // frames == 0
    glitched = changed(whole, position=whole.position + metres * glitch[:, None, None])
    assert (tracked(glitched)[:, 0] == ~glitch).all()
    assert score(glitched) == pytest.approx(score(rows(whole, ~glitch)), abs=0.02)


def test_a_quick_reversal_is_not_a_glitch():
    time = np.arange(120) / 60
    bouncing = np.abs(np.sin(2 * np.pi * 3 * time))[:, None] * [0, 0.3, 0] + 1
    assert tracked(surgsdk.Trajectory(time, bouncing)).all()


def refusal(trajectory):
    with pytest.raises(surgsdk.Refused) as caught:
        score(trajectory)
    return caught.value


@pytest.mark.parametrize("loss", LOSSES)
def test_a_long_loss_is_refused(loss):
    assert refusal(losing(cut(), loss, slice(100, 190))).reason == "tracking_lost"


def test_a_second_without_frames_is_refused():
    assert refusal(rows(cut(), np.r_[:100, 190 : len(cut())])).reason == "tracking_lost"


def test_a_tool_that_really_rests_at_the_origin_is_tracked():
    whole = cut()
    position = whole.position - whole.position[30]
    position[:30] = 0
    assert tracked(changed(whole, position=position)).all()


@pytest.mark.parametrize(
    ("change", "reason", "hint"),
    [
        (lambda t: rows(t, slice(0)), "too_short", "few frames"),
        (lambda t: rows(t, slice(1)), "too_short", "few frames"),
        (lambda t: rows(t, slice(100, 110)), "too_short", "few frames"),
        (lambda t: changed(t, position=np.ones_like(t.position)), "not_moving", "hardly moved"),
        (lambda t: changed(t, position=t.position * 100), "implausible_units", "centimetres"),
        (lambda t: changed(t, position=t.position * 1000), "implausible_units", "millimetres"),
        (lambda t: changed(t, time=t.time * 1e3), "implausible_timing", "milliseconds"),
        (lambda t: changed(t, time=t.time * 1e9), "implausible_timing", "nanoseconds"),
        (lambda t: changed(t, position=np.cumsum(noise(t), 0) / 300), "unfamiliar_motion", "unlike"),
        (lambda t: changed(t, position=noise(t) / 30), "unfamiliar_motion", "unlike"),
        (lambda t: changed(t, position=t.position.round(2)), "rounded_positions", "to 1 cm"),
        (lambda t: changed(t, position=t.position.round(2) + 0.0123), "rounded_positions", "to 1 cm"),
        (
            lambda t: changed(t, position=t.position.round(2) - t.position[0].round(2)),
            "rounded_positions",
            "to 1 cm",
        ),
    ],
)
def test_a_refusal_gives_its_reason(change, reason, hint):
    refused = refusal(change(cut()))
    assert refused.reason == reason
    assert hint in str(refused)


@given(seeds, st.sampled_from([0, 30]))
def test_a_stream_refuses_rounded_positions_as_a_file_does(seed, metres_away):
    stream = BUNDLED.stream()
    stream.extend(changed(cut(seed), position=(cut(seed).position + metres_away).round(2)))
    with pytest.raises(surgsdk.Refused) as caught:
        stream.score()
    assert caught.value.reason == "rounded_positions"


@given(seeds)
def test_four_decimals_are_enough(seed):
    whole = cut(seed)
    assert score(changed(whole, position=whole.position.round(4))) == pytest.approx(score(whole), abs=0.1)


def test_a_steady_path_that_is_drawn_on_the_grid_was_not_rounded():
    assert rounding("tool", np.arange(100)[:, None] * [0.001, 0, 0], above=0) is None


def noise(trajectory):
    return np.random.default_rng(0).standard_normal(trajectory.position.shape)


def ramp(frames, rate=60):
    """A tool whose X is its frame's number."""
    return surgsdk.Trajectory(np.arange(frames) / rate, np.arange(frames)[:, None] * [1.0, 0, 0] + 1)


@given(st.integers(64, 700), seeds)
def test_the_papers_windows_draw_each_frame_once_and_keep_time_order(frames, seed):
    inputs = Inputs((Tool("tool", False, -1),), view=RANDOM_WINDOWS, rate=60)
    drawn = np.rint(inputs.motion(ramp(frames)).windows(seed)[..., 0])
    assert drawn.shape == (frames // 64, 64)
    assert len(np.unique(drawn)) == drawn.size
    assert (np.diff(drawn) > 0).all()
    assert (np.ptp(drawn, axis=1) > frames / 2).all()


def test_fewer_frames_than_a_window_are_interpolated():
    window = Inputs((Tool("tool", False, -1),), view=RANDOM_WINDOWS, rate=60).motion(ramp(10)).windows(0)
    np.testing.assert_allclose(window[0, :, 0], np.linspace(1, 10, 64), atol=1e-4)


def test_the_skill_view_has_positions_and_rotation_matrices_by_rows():
    quarter_turn_about_z = np.tile([0, 0, np.sqrt(0.5), np.sqrt(0.5)], (301, 1))
    trajectory = changed(ramp(301, 30), rotation=quarter_turn_about_z)
    window = Inputs((Tool("tool", True, -1),), view=SEQUENCE, rate=1).motion(trajectory).windows(0)[0]
    np.testing.assert_allclose(window[:, 0], np.arange(1, 302, 30), rtol=1e-5)
    np.testing.assert_allclose(window[:, 3:], np.tile([0, -1, 0, 1, 0, 0, 0, 0, 1], (11, 1)), atol=1e-6)


@given(seeds)
def test_waiting_before_and_after_a_cut_is_not_a_hesitation(seed):
    whole = cut(seed)
    resting = np.abs(np.arange(90) % 20 - 10)  # a second of the stillness that a cut starts and ends in
    waiting = rows(whole, np.r_[resting[:-10][::-1], 0 : len(whole), len(whole) - 1 - resting[10:]])
    assert score(changed(waiting, time=np.arange(len(waiting)) / 90)) == pytest.approx(score(whole), abs=0.3)


@given(seeds)
def test_a_long_wait_gets_the_score_of_a_short_one(seed):
    whole = cut(seed)

    def after_waiting(seconds):
        waiting = rows(whole, np.r_[[0] * 90 * seconds, : len(whole), [-1] * 90 * seconds].astype(int))
        return score(changed(waiting, time=np.arange(len(waiting)) / 90))

    assert after_waiting(60) == pytest.approx(after_waiting(4), abs=0.1)


def test_a_wait_does_not_excuse_a_longer_loss_in_the_cut():
    waiting = rows(losing(cut(), "flag", slice(100, 190)), np.r_[[0] * 2250, : len(cut())].astype(int))
    assert refusal(changed(waiting, time=np.arange(len(waiting)) / 90)).reason == "tracking_lost"


@pytest.mark.parametrize("work", ["turning", "fine"])
def test_work_in_one_place_after_an_approach_is_no_wait(work):
    time = np.arange(1200) / 60
    approach, waves = 0.3 * time.clip(0, 1), np.sin(6 * time) * (time > 2)
    position = np.c_[approach, 0.008 * waves * (work == "fine"), 0 * time] + 1
    angle = 0.5 * waves * (work == "turning")
    whole = surgsdk.Trajectory(time, position, np.c_[np.sin(angle), 0 * time, 0 * time, np.cos(angle)])
    window = Inputs((Tool("tool", True, -1),), view=STROKE, steps=32).motion(whole).windows(0)[0]
    log_seconds = window[0, -3]
    assert np.exp(log_seconds) > 18


@given(seeds)
def test_turning_or_mirroring_a_cut_keeps_the_bundled_models_score(seed):
    whole = cut(seed)
    order, signs = np.roll([0, 1, 2], seed), np.array([-1, 1, 1])
    rotation = np.concatenate([-signs * whole.rotation[..., order], whole.rotation[..., 3:]], 2)
    moved = changed(whole, position=signs * whole.position[..., order], rotation=rotation)
    assert score(moved) == pytest.approx(score(whole), abs=0.03)


def test_a_cut_clumsier_than_any_in_training_gets_a_low_score_and_not_a_refusal():
    pauses = tuple(Hesitation(at, 1.5) for at in (0.2, 0.4, 0.6, 0.8))
    faults = Faults(0.002, 0.014, 0.4, 0.3, 6, pauses, (Swerve(0.3, 0.006), Swerve(0.7, -0.006)))
    assert score(simulate_cut(faults, Style(pace=5), seed=0).trajectory) < 1


@pytest.mark.parametrize("fault", ["hesitations", "swerves"])
def test_the_worst_moment_is_where_the_fault_was_planted(fault):
    hits = 0
    for seed in range(50):
        random = np.random.default_rng(seed)
        at = random.uniform(0.15, 0.85)
        planted = (
            Hesitation(at, random.uniform(0.3, 1))
            if fault == "hesitations"
            else Swerve(at, random.uniform(0.002, 0.005))
        )
        faults = replace(Faults.draw(0.7, random), **{"hesitations": (), "swerves": (), fault: (planted,)})
        simulated = simulate_cut(faults, Style.draw(random), seed)
        moments = BUNDLED.explain(changed(simulated.trajectory, time=simulated.trajectory.time + 1000))
        worst = min(moments, key=lambda moment: moment.contribution)
        ((start, end),) = getattr(simulated, fault)
        hits += start <= (worst.start + worst.end) / 2 - 1000 <= end
    assert hits >= 0.8 * 50
