"""The report's words, from figures written by hand."""

import numpy as np
import pytest

from surgsdk.motion.metrics import METRICS
from surgsdk.reports.recording import standings
from surgsdk.reports.recording.advice import advise
from surgsdk.reports.recording.motion import Motion
from surgsdk.reports.recording.standings import Standing
from surgsdk.scoring.moments import Moment

TIME = np.linspace(0, 4, 401)
IN_THE_MIDDLE = np.exp(-(((TIME - 2.25) / 0.12) ** 2))


def advice_on(speed=1.0, sideways=0.0, losses=None, found=()):
    """A 4 s stroke in eight moments."""
    along = np.cumsum(speed + 0 * TIME) * 0.0003
    position = np.column_stack([along, sideways + 0 * TIME, 0 * TIME])[:, None]
    moments = [Moment(i / 2, (i + 1) / 2, -(losses or {}).get(i, 0)) for i in range(8)]
    motion = Motion(("tool",), TIME, position, moments)
    return advise(motion, motion.costly_stretches(), found)


@pytest.mark.parametrize(
    ("motion", "title"),
    [
        ({"speed": 1 - IN_THE_MIDDLE}, "Avoid the hesitation at A"),
        ({"sideways": 0.004 * IN_THE_MIDDLE}, "Hold your line at A"),
        ({"speed": 1 + 2 * IN_THE_MIDDLE}, "Keep an even pace at A"),
        ({}, "Look again at A"),
    ],
)
def test_a_costly_stretch_is_described_by_what_the_tool_did_there(motion, title):
    (advice,) = advice_on(**motion, losses={4: 1.2})
    assert advice.title == title
    assert advice.evidence.startswith("From 2.0 to 2.5 s")
    assert "1.2 points" in advice.evidence


def test_a_long_shallow_loss_beside_a_deep_one_is_a_stretch_of_its_own():
    first, second = advice_on(losses={1: 0.4, 2: 0.4, 3: 0.4, 4: 1.0, 5: 0.2})
    assert first.evidence.startswith("From 0.5 to 2.0 s")
    assert second.evidence.startswith("From 2.0 to 2.5 s")


def test_the_rest_before_a_stroke_is_no_hesitation():
    (advice,) = advice_on(speed=(TIME > 0.45) * 1.0, losses={0: 1})
    assert advice.title == "Shorten the wait at A"


def test_a_good_recording_is_given_no_made_up_fault():
    better_than_experts = [Standing("tool", "time", 1, 2, 3), Standing("tool", "straightness", 1, 0.9, 0.95)]
    assert advice_on(losses={2: 0.05}, found=better_than_experts) == []


def test_the_metrics_furthest_outside_come_first_and_each_kind_once():
    found = [
        Standing("tool", "time", 3.5, 2, 3),
        Standing("tool", "path_length", 0.2, 0.1, 0.11),
        Standing("tool", "straightness", 0.5, 0.9, 1),
        Standing("tool", "idle_time", 0.9, 0.1, 0.3),
        Standing("tool", "peak_speed", 0.11, 0.05, 0.1),
    ]
    assert [advice.evidence for advice in advice_on(found=found)] == [
        "The tool travelled 20.0 cm; the expert range is 10.0 to 11.0 cm.",
        "The tool was idle for 0.90 s; the expert range is 0.10 to 0.30 s.",
        "It took 3.50 s; the expert range is 2.00 to 3.00 s.",
    ]


def test_a_path_far_shorter_than_the_experts_is_not_praised():
    (advice,) = advice_on(found=[Standing("tool", "path_length", 0.07, 0.1, 0.11)])
    assert advice.title == "Check that the action was complete"


def test_a_difference_too_small_to_see_is_within_the_range():
    assert Standing("tool", "time", 3.001, 2, 3).side == "within"


def test_every_metric_of_the_runtime_can_be_shown():
    assert set(standings.METRICS) == set(METRICS)
