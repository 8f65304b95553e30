"""Clocks that are coarse, or that count in unusual units."""

import numpy as np
import pytest
from files.motion import NATIVE, POSITION, QUATERNION, TIME, assert_is_the_motion, table

import surgsdk
from surgsdk.simulate import Faults, Style, simulate_cohort, simulate_cut

COARSE = {
    "two decimals": lambda time: time.round(2),
    "fixedTime": lambda time: np.floor(time / 0.02) * 0.02,
    "Windows": lambda time: np.floor(time * 64) / 64 + 1.7e9,
    "32-bit float": lambda time: (time + 1e5).astype("f4").astype(float),
}


@pytest.fixture(scope="module")
def cuts():
    """From a quiet tracker."""
    random = np.random.default_rng(41)
    return [
        simulate_cut(Faults.draw(random.uniform(), random), Style(), seed).trajectory for seed in range(12)
    ]


def logged(cut, time, rows=slice(None)):
    columns = np.column_stack([time, cut.position[:, 0], cut.rotation[:, 0]])[rows]
    return surgsdk.read(dict(zip(NATIVE.split(","), columns.T, strict=True)), axes="openxr")


@pytest.mark.parametrize("clock", COARSE)
def test_a_steady_rate_is_recovered_from_rounded_times(cuts, clock):
    scorer = surgsdk.Scorer.load("cut")
    for cut in cuts:
        time = np.arange(len(cut)) / 90
        found = logged(cut, COARSE[clock](time))
        np.testing.assert_allclose(found.time - found.time[0], time, atol=2e-3)
        assert "times that are rounded" in found.notes[0]
        assert scorer.score(found).score == pytest.approx(scorer.score(logged(cut, time)).score, abs=0.05)


@pytest.mark.parametrize(
    ("clock", "least"), [("fixedTime", 20), ("Windows", 20), ("two decimals", 10), ("32-bit float", 10)]
)
def test_rounding_shows_through_a_trackers_jitter(clock, least):
    """Two of these clocks never repeat a time. Under enough jitter, nothing tells them from dropped frames."""
    jittery = [cut.trajectory for _, cut in simulate_cohort(10, 2, seed=3)]
    assert sum(bool(logged(cut, COARSE[clock](np.arange(len(cut)) / 90)).notes) for cut in jittery) >= least


@pytest.mark.parametrize("clock", COARSE)
def test_rounded_times_that_fit_no_steady_rate_are_an_error(cuts, clock):
    for cut in cuts:
        with pytest.raises(surgsdk.Error, match=r"rounded to .* ms.*every digit.*--rate"):
            logged(cut, COARSE[clock](np.arange(len(cut)) / 90), np.r_[:100, 104 : len(cut)])


@pytest.mark.parametrize(
    "kept",
    [
        lambda rows: rows[rows != 100],
        lambda rows: rows[rows % 10 > 0],
        lambda rows: rows[np.random.default_rng(len(rows)).random(len(rows)) > 0.05],
        lambda rows: np.sort([*rows, *rows[::4]]),
    ],
    ids=["one dropped", "every tenth dropped", "some dropped", "some written twice"],
)
@pytest.mark.parametrize("rate", [50, 100])
def test_true_times_on_a_coarse_grid_are_kept(cuts, kept, rate):
    for cut in cuts:
        time, rows = np.arange(len(cut)) / rate, kept(np.arange(len(cut)))
        found = logged(cut, time, rows)
        assert (found.time.tolist(), found.notes) == (time[rows].tolist(), ())


@pytest.mark.parametrize("every", [3, 4, 5, 10])
@pytest.mark.parametrize("rate", [25, 50, 100])
@pytest.mark.parametrize(("tremor", "noise"), [(0, 0), (1e-3, 0), (0, 3e-4), (0, 2e-3)])
def test_exact_times_with_regularly_dropped_frames_are_kept(every, rate, tremor, noise):
    frames = np.arange(4 * rate)
    time = frames[frames % every < every - 1] / rate
    position = np.outer(time / 40 + tremor * np.sin(20 * np.pi * time), [1, 0, 0])
    position += np.random.default_rng(0).normal(0, noise, position.shape)
    found = surgsdk.read(dict(zip("xyz", position.round(6).T, strict=True), time=time))
    assert (found.time.tolist(), found.notes) == (time.tolist(), ())


@pytest.mark.parametrize(
    ("unit", "time"),
    [
        ("ticks", 638_400_000_000_000_000 + TIME * 1e7),
        ("ticks", TIME * 1e7),
        ("us", 1.7e15 + TIME * 3e6),
        ("ns", 1.7e18 + TIME * 3e7),
        ("days", 45000.5 + TIME / 86400),
    ],
)
def test_the_unit_of_a_clock_is_named(read, unit, time):
    with pytest.raises(surgsdk.Error, match=f"--time-units {unit}"):
        read(table(NATIVE, time, POSITION, QUATERNION))


@pytest.mark.parametrize(("unit", "per_second"), [("ticks", 1e7), ("days", 1 / 86400)])
def test_ticks_and_days_are_read_once_declared(read, unit, per_second):
    assert_is_the_motion(read(table(NATIVE, TIME * per_second, POSITION, QUATERNION), time_units=unit))


def test_advice_after_a_wrong_unit_names_the_right_one(read):
    with pytest.raises(surgsdk.Error, match="--time-units ticks"):
        read(table(NATIVE, 6.384e17 + TIME * 1e7, POSITION, QUATERNION), time_units="days")
