"""Each kind of advice on real peg transfer, against the recording's own numbers."""

import re
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from reports.own_numbers import Own

import surgsdk
from surgsdk import Scorer
from surgsdk.reports import report
from surgsdk.training.demonstrations import train_on_demonstrations

pytestmark = pytest.mark.slow

FOLDERS = {"peg": "peg/recordings", "microsurgery": "microsurgery/markers"}
# title: the measure that must show it, and on which side of the experts' range
ADVICE = {
    "Work towards a quicker finish": ("time", 1),
    "Plan each move, and make it once": ("turning", 1),
    "Make fewer small corrections": ("curvature", 1),
    "Use both hands together": ("coordination", -1),
    "Turn the wrist only as far as needed": ("rotation", 1),
    "Grasp once, and keep hold": ("travel", 1),
}
SOURCES = {
    "Left hand": "left",
    "Right hand": "right",
    "Left gripper": "left_gripper",
    "Right gripper": "right_gripper",
}
NUMBER = r"(\N{MINUS SIGN}?[\d.]*\d)"


def numbers(pattern, text):
    found = re.search(pattern.replace("#", NUMBER), text)
    return [float(each.replace("\N{MINUS SIGN}", "-")) for each in found.groups()]


def sources(text):
    return [source for name, source in SOURCES.items() if name in text]


class Task:
    def __init__(self, shared, name):
        self.name = name
        self.recordings = [surgsdk.read(file) for file in sorted((shared / "data" / FOLDERS[name]).iterdir())]
        self.scorer = Scorer.load(train_on_demonstrations(self.recordings))
        self.reports = [(each, report(each, self.scorer)) for each in self.recordings]

    def at_work(self, recording, scale=None):
        span = self.scorer.model.inputs.motion(recording).span()
        return Own(recording, *np.subtract(span, recording.time[0]), scale)


@pytest.fixture(scope="module", params=FOLDERS)
def task(shared, request):
    return Task(shared, request.param)


def test_each_kind_of_advice_states_the_recordings_own_figure_outside_the_range(task):
    given = set()
    for recording, found in task.reports:
        for advice in found.advice:
            name, side = ADVICE[advice.title]
            label = advice.evidence.split(":")[0]
            scale = 0 if "(fine)" in label or name == "coordination" else 2 if "(broad)" in label else 1
            own = getattr(task.at_work(recording, scale), name)(*sources(label))
            value, low, high = numbers(": #.*; the expert range is # to #", advice.evidence)
            assert value == pytest.approx(own, rel=0.1, abs=0.03), advice
            assert value > high if side > 0 else value < low
            given.add(advice.title)
    # The tweezers have neither rotations nor a gripper's channel.
    assert given == set(list(ADVICE)[: 6 if task.name == "peg" else 4])


def test_the_expert_range_is_the_middle_of_the_demonstrations(task):
    times = [task.at_work(recording).time() for recording in task.recordings]
    (driver,) = (each for each in task.reports[0][1].drivers if each.name == "time")
    assert [driver.low, driver.high] == pytest.approx(np.quantile(times, [0.1, 0.9]), rel=0.01)


def test_no_costs_add_up_to_more_than_the_points_lost(task):
    for _, found in task.reports:
        lost = 10 - found.result.score + 1e-4
        assert sum(numbers("cost about # points", each.evidence)[0] for each in found.advice) <= lost
        assert sum(driver.cost for driver in found.drivers) <= lost
        assert sum(max(-moment.contribution, 0) for moment in found.motion.moments) <= lost


def test_each_kind_of_stretch_is_brief_and_true(task):
    kinds = set()
    for recording, found in task.reports:
        for episode in found.episodes:
            start, end = numbers("rom # to # s", episode.evidence)
            kinds.add(episode.kind)
            frames = np.histogram(recording.time - recording.time[0], np.arange(start, end + 1))[0]
            assert frames.all(), "nothing is known of a gap in the log"
            if episode.kind == "hesitation":
                longest = max(10 * Own(recording, start, end).path(tool) for tool in recording.tools)
                assert longest <= 1.05 * numbers("# mm", episode.evidence)[0]
                continue
            assert 2 <= end - start <= 10
            scale = 0 if episode.kind in ("turning", "rotation") else None
            whole, arguments = task.at_work(recording, scale), sources(episode.evidence)
            arguments += [whole.speed(*arguments).mean()] if episode.kind == "turning" else []
            value, usual = numbers("#[a-z ]*, against #", episode.evidence)
            own = getattr(Own(recording, start, end, scale), episode.kind)(*arguments)
            assert value == pytest.approx(own, rel=0.15), episode
            average = getattr(whole, episode.kind)(*arguments) * (end - start) / whole.time_logged()
            assert usual == pytest.approx(average, rel=0.15), episode
    assert kinds >= {"path", "turning", *(["rotation", "travel"] if task.name == "peg" else ["hesitation"])}


def test_a_shake_added_to_a_real_hand_is_found_and_sized(task):
    recording = task.recordings[1]
    time, position = recording.time - recording.time[0], recording.position.copy()
    start = round(time[-1]) - 40
    shake = 0.003 * np.sin(2 * np.pi * 8 * time) * ((time > start) & (time < start + 5))
    position[:, recording.tools.index("left"), 0] += shake
    shaken = copy(recording)
    shaken.position = position
    (episode,) = (each for each in report(shaken, task.scorer).episodes if each.title == "Shaking")
    assert (episode.tool, episode.start, episode.end) == (
        "left",
        pytest.approx(start, abs=1),
        pytest.approx(start + 5, abs=1),
    )
    planted = 1000 * np.sqrt(np.mean(np.square(shake[(time > episode.start) & (time < episode.end)])))
    assert numbers("tremor was # mm", episode.evidence)[0] == pytest.approx(planted, rel=0.2)


def test_classical_advice_is_true_and_never_judges_the_path_as_a_line(task):
    """It is what a network gets, which has no measures."""
    scorer = Scorer.load(replace(task.scorer.model, experts=None))
    figures = {"took": "time", "idle": "idle_time", "broke": "movements", "travelled": "path_length"}
    figures |= {"turned": "angular_path", "peaked": "peak_speed", "SPARC": "sparc", "log jerk": "log_jerk"}
    factors = {"path_length": 100, "peak_speed": 100, "angular_path": 180 / np.pi}
    given = set()
    for recording in task.recordings:
        found, metrics = report(recording, scorer), surgsdk.metrics(recording)
        assert "straightness" not in {standing.name for standing in found.standings}
        for advice in found.advice:
            (name,) = (name for word, name in figures.items() if word in advice.evidence)
            value, low, high = numbers("#.*; the expert range is # to #", advice.evidence)
            (tool,) = sources(advice.evidence) or ["left"]
            assert value == pytest.approx(factors.get(name, 1) * metrics[tool][name], rel=0.01)
            assert value < low if name in ("sparc", "log_jerk") else value > high
            given.add(name)
    assert given >= {"time", "path_length", "peak_speed"}
