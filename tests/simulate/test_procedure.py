import numpy as np
import pytest
from commands import succeed

import surgsdk
from surgsdk.model.inputs import MEASURES, Inputs, tools_of
from surgsdk.model.traits import outline_of, traits_of
from surgsdk.simulate import Mishap, ProcedureFaults, ProcedureStyle, simulate_procedure, simulate_procedures


def attempt(*mishaps, **options):
    return simulate_procedure(ProcedureFaults(mishaps=mishaps), ProcedureStyle(), seed=0, **options)


def travel(values):
    return np.linalg.norm(np.diff(values.reshape(len(values), -1), axis=0), axis=1).sum()


def test_even_a_flawless_attempt_turns_as_much_as_real_surgery():
    trajectory = attempt().trajectory
    inputs = Inputs(tools_of(trajectory), view=MEASURES, steps=1, resting=np.float32([0.003]))
    measures = zip(traits_of(inputs), outline_of(inputs, trajectory).traits, strict=True)
    turning = [np.exp(value) for trait, value in measures if (trait.name, trait.scale) == ("turning", 1)]
    assert len(turning) == 2
    assert min(turning) >= 50


@pytest.mark.parametrize("hand", ["left", "right"])
@pytest.mark.parametrize("kind", ["fumble", "detour", "regrasp", "twist", "shake"])
def test_a_mishap_shows_on_its_hand_at_its_time(kind, hand):
    procedure = attempt(Mishap(kind, hand, ring=1, seconds=4), rings=3)
    trajectory, (planted,) = procedure.trajectory, procedure.mishaps
    during = (trajectory.time > planted.start) & (trajectory.time < planted.end)
    channels = {
        "regrasp": np.transpose(list(trajectory.extras.values())),
        "twist": trajectory.rotation,
    }.get(kind, trajectory.position)[during]
    own = trajectory.tools.index(hand)
    assert planted.end - planted.start == pytest.approx(4)
    assert travel(channels[:, own]) > 1.5 * travel(channels[:, 1 - own])
    assert procedure.score == pytest.approx(9.2)


def test_a_pause_stops_both_hands_and_only_delays_the_rest():
    plain, paused = attempt(rings=2), attempt(Mishap("pause", "left", 1, 6), rings=2)
    time, (planted,) = paused.trajectory.time, paused.mishaps
    during = (time > planted.start + 0.5) & (time < planted.end - 0.5)
    assert np.ptp(paused.trajectory.position[during], axis=0).max() < 0.001
    assert paused.trajectory.duration == pytest.approx(plain.trajectory.duration + 6, abs=0.02)


def test_one_seed_gives_the_same_motion_at_any_rate():
    slow, fast = attempt(rings=2, rate=30).trajectory, attempt(rings=2, rate=90).trajectory
    assert np.abs(slow.position - fast.position[::3]).max() < 0.0005


def test_people_improve_over_the_sessions():
    scores = [each.score for *_, each in simulate_procedures(6, 4, 1, seed=0, rings=1)]
    first, *_, last = np.reshape(scores, (6, 4)).mean(0)
    assert last > first + 1


@pytest.mark.parametrize(
    "mishap", [Mishap("sneeze", "left", 0), Mishap("pause", "both", 0), Mishap("pause", "left", 12)]
)
def test_an_impossible_mishap_is_an_error(mishap):
    with pytest.raises(surgsdk.Error, match="mishap"):
        attempt(mishap)


def test_the_command_writes_both_hands_and_their_grippers(tmp_path):
    succeed("simulate", tmp_path, "--task", "rings", "--participants", 1, "--attempts", 1)
    trajectory = surgsdk.read(tmp_path / "recordings" / "P001_S1_01.csv")
    assert trajectory.tools == ("left", "right")
    assert list(trajectory.extras) == ["left_gripper", "right_gripper"]
