"""What a user installs works in a clean environment, away from the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from platforms.tools import ROOT, need, run
from surgsdk import Scorer


@pytest.mark.slow
def test_a_wheel_built_from_the_sdist_scores_trains_and_says_what_else_to_install(tmp_path):
    need("c++", "cmake", "ninja")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"surgsdk/py.typed", "surgsdk/_runtime.pyi", "surgsdk/training/train.py"} <= set(
            archive.namelist()
        )

    run(sys.executable, "-m", "venv", tmp_path / "clean")
    run(tmp_path / "clean/bin/pip", "install", wheel)
    surgsdk = tmp_path / "clean/bin/surgsdk"
    assert "steady and straight" in run(surgsdk, "demo", cwd=tmp_path)
    assert "steady and straight" in run(tmp_path / "clean/bin/python", "-m", "surgsdk", "demo", cwd=ROOT)
    assert "finetune" in run(surgsdk, "--help", cwd=tmp_path)
    run(surgsdk, "simulate", "cuts", "--participants", "4", "--cuts", "3", cwd=tmp_path)

    def assert_asks_for(extra, command):
        done = subprocess.run([surgsdk, *command.split()], cwd=tmp_path, capture_output=True, text=True)
        assert f'pip install ".[{extra}]"' in done.stderr, command
        assert "Traceback" not in done.stderr

    train = "train cuts/labels.csv --scale 0 10 --output new.surgmodel"
    for command, extra in {
        train: "train",
        "evaluate cuts/labels.csv --scale 0 10": "train",
        "finetune cut cuts/labels.csv --scale 0 10 --output new.surgmodel": "train",
        "adapt cut cuts/labels.csv cuts/recordings --scale 0 10 --output new.surgmodel": "train",
        "export cut --output cut.onnx": "export",
        "report cuts/recordings/P001_S1_01.csv --model cut --output page.html": "report",
        "study cuts/labels.csv --model cut --output page.html": "report",
        "score cuts/recordings --model cut --scheduler 127.0.0.1:1": "cluster",
    }.items():
        assert_asks_for(extra, command)

    run(tmp_path / "clean/bin/pip", "install", "--no-compile", f"{wheel}[train]")
    assert not list(tmp_path.glob("clean/lib/*/site-packages/torch"))
    run(surgsdk, *train.split(), cwd=tmp_path)
    facts = run(surgsdk, "info", "new.surgmodel", cwd=tmp_path).split()
    assert {"passed", Scorer.load("cut").tier} <= set(facts)
    run(surgsdk, "score", "cuts/recordings/P001_S1_01.csv", "--model", "new.surgmodel", cwd=tmp_path)

    shutil.copy(ROOT / "tests/models/cut.surgmodel", tmp_path / "cnn.surgmodel")
    for command in [
        f"{train} --arch cut",
        "evaluate cuts/labels.csv --scale 0 10 --arch cut",
        "finetune cnn.surgmodel cuts/labels.csv --scale 0 10 --output new.surgmodel",
        "adapt cnn.surgmodel cuts/labels.csv cuts/recordings --scale 0 10 --output new.surgmodel",
    ]:
        assert_asks_for("neural", command)
