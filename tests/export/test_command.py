"""`surgsdk export`, from a model and a recording to the score that another runtime gives."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import run

import surgsdk
from surgsdk.simulate import Faults, Style, simulate_cut
from surgsdk.training.export import graph_inputs

MODELS = Path(__file__).parents[1] / "models"
CUT = simulate_cut(Faults(tremor=0.0005, drift=0.004), Style(), seed=3).trajectory


def export(*arguments):
    return run("export", *arguments)


def score_of(probabilities):
    return probabilities.mean(0) @ np.linspace(0, 10, probabilities.shape[1])


@pytest.mark.parametrize(
    "model", ["cut", MODELS / "cut.surgmodel", MODELS / "skill.surgmodel"], ids=["bundled", "cut", "skill"]
)
@pytest.mark.parametrize("precision", ["--float", "--int8"])
def test_an_exported_model_gives_a_recording_our_score(runtime, model, precision):
    (path, open_file), scorer = runtime, surgsdk.Scorer.load(model)
    windows = scorer.windows(CUT)

    assert export(model, "--output", path, precision, "--no-dropout").exit_code == 0
    found = open_file(path)({"windows": windows})
    assert score_of(found["probabilities"]) == pytest.approx(scorer.score(CUT, passes=0).score, abs=0.05)

    assert export(model, "--output", path, precision).exit_code == 0
    found = open_file(path)(graph_inputs(scorer.model.network, windows, passes=2000))
    expected = scorer.score(CUT, passes=8000)
    assert score_of(found["probabilities"]) == pytest.approx(expected.score, abs=0.15)
    assert found["variance"].mean(0).sum() == pytest.approx(sum(expected.variance), rel=0.2)


@pytest.mark.parametrize(
    ("model", "output", "message"),
    [
        ("cut", "model.pt", "must end in .onnx or .tflite"),
        ("cut", "missing/model.onnx", "cannot be written"),
        ("missing.surgmodel", "model.onnx", "cannot be read"),
    ],
)
def test_a_wrong_call_names_the_cause_and_writes_nothing(tmp_path, model, output, message):
    outcome = export(model, "--output", tmp_path / output)
    assert outcome.exit_code == 2
    assert message in outcome.output
    assert not list(tmp_path.iterdir())


def export_without(modules, output):
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({modules})); from surgsdk.cli import main; main()"
    )
    command = [sys.executable, "-c", program, "export", "cut", "--output", output]
    return subprocess.run(command, capture_output=True, text=True).stderr


def test_onnx_needs_only_its_own_package(tmp_path):
    assert "Wrote" in export_without(["torch", "ai_edge_litert"], tmp_path / "model.onnx")
    assert 'pip install ".[export]"' in export_without(["onnx"], tmp_path / "model.onnx")


def test_tflite_needs_only_its_own_package(tmp_path, litert):
    assert "Wrote" in export_without(["torch", "onnx"], tmp_path / "model.TFLITE")


def test_without_litert_the_remedy_suits_the_python(tmp_path):
    remedy = "Use Python 3.14" if sys.version_info >= (3, 15) else 'pip install ".[export]"'
    assert remedy in export_without(["ai_edge_litert"], tmp_path / "model.tflite")
    assert not list(tmp_path.iterdir())
