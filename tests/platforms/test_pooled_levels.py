"""C# and JavaScript pool and decide as Python does."""

import json
from dataclasses import astuple

import pytest
from pytest import approx
from samples import attempt, scorer_with

from platforms.tools import run
from surgsdk.model.file import Pooling

RESULTS = [attempt(5), attempt(7.5), attempt(6, reach=1, calibrated=False)]
ATTEMPTS = [[result.score, *result.interval, int(result.calibrated)] for result in RESULTS]
MARKS = [1, 4.5, 6, 9.9]


@pytest.fixture(params=[(Pooling(0.75, 2), (6, 30)), (None, None)], ids=["measured", "cautious"])
def case(request, tmp_path):
    """A model's file, and a check of what a binding finds with it."""
    scorer = scorer_with(*request.param)
    scorer.model.save(tmp_path / "lab.surgmodel")
    level = scorer.pool(RESULTS)

    def check(found):
        assert found.pop("decisions") == [list(astuple(level.decide(mark))) for mark in MARKS]
        assert (found.pop("low"), found.pop("high")) == approx(level.interval)
        assert found.pop("calibrated") == level.calibrated
        assert found == approx(
            {name: getattr(level, name) for name in ("score", "lasting", "fading", "attempts", "rating")}
        )

    return tmp_path / "lab.surgmodel", check


def test_csharp(csharp, case):
    attempts = ",".join(" ".join(map(str, numbers)) for numbers in ATTEMPTS)
    case[1](csharp("Pooling.Pooled", case[0], attempts, " ".join(map(str, MARKS))))


def test_javascript(web_project, case, tmp_path):
    (tmp_path / "given.json").write_text(json.dumps([ATTEMPTS, MARKS]))
    case[1](
        json.loads(run("node", "answers.js", "pooled", case[0], tmp_path / "given.json", cwd=web_project))
    )
