"""Runs every block of docs/walkthrough.md, in order."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from reports.pages import Page

pytestmark = pytest.mark.slow

WALKTHROUGH = Path(__file__).parents[2] / "docs" / "walkthrough.md"


def steps():
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", WALKTHROUGH.read_text("utf-8"), re.DOTALL):
        if language == "python":
            yield ["-c", block]
        else:
            yield from (["-m", *shlex.split(line)] for line in block.replace("\\\n", "").splitlines())


def test_the_walkthrough_runs_and_finds_that_people_learn(tmp_path):
    for step in steps():
        done = subprocess.run([sys.executable, *step], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{step}\n{done.stdout}\n{done.stderr}"
    assert "It beats always guessing the mean" in Page(tmp_path / "evaluation.html").text
    assert "simulated cuts" in Page(tmp_path / "report.html").text
    assert "No model was used" in Page(tmp_path / "economy.html").text
    assert "Needle driver" in Page(next((tmp_path / "rings_pages").iterdir())).text
    assert "with practice? Yes. On average they rise" in Page(tmp_path / "study.html").text
