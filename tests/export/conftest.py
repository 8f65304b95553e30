import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

HERE = Path(__file__).parent


def need_library(module):
    """Before Python 3.15 the library is installed, so there its absence fails the test."""
    if sys.version_info >= (3, 15):
        pytest.importorskip(module, reason=f"{module} has no build for Python 3.15 yet")


@pytest.fixture
def litert():
    """What writes TFLite files."""
    need_library("ai_edge_litert")


@pytest.fixture(scope="session")
def tflite_runtime_python():
    """The interpreter of an environment with what run_tflite_runtime.py asks for, kept in uv's cache."""
    uv, script = [sys.executable, "-m", "uv"], ["--script", HERE / "run_tflite_runtime.py"]
    sync = [*uv, "sync", *script, "--python", "/usr/bin/python3.11"]
    if (outcome := subprocess.run(sync, capture_output=True, text=True)).returncode:
        required = os.environ.get("SURGSDK_REQUIRE_TOOLS") == "1" and platform.machine() == "x86_64"
        reason = f"tflite-runtime 2.14 cannot be installed on Debian's Python 3.11: {outcome.stderr[-300:]}"
        (pytest.fail if required else pytest.skip)(reason)
    return subprocess.check_output([*uv, "python", "find", *script], text=True).strip()


@pytest.fixture(
    params=["onnxruntime", "ai-edge-litert", pytest.param("tflite-runtime", marks=pytest.mark.slow)]
)
def runtime(request, tmp_path):
    """The path to export to, and a function that opens it and returns a call from inputs to outputs."""
    need_library("onnxruntime" if request.param == "onnxruntime" else "ai_edge_litert")

    def open_onnxruntime(path):
        import onnxruntime

        session = onnxruntime.InferenceSession(path)
        names = [output.name for output in session.get_outputs()]
        return lambda inputs: dict(zip(names, session.run(None, inputs), strict=True))

    def open_litert(path):
        from ai_edge_litert.interpreter import Interpreter

        runner = Interpreter(str(path)).get_signature_runner()
        return lambda inputs: runner(**inputs)

    def open_tflite_runtime(path):
        python = request.getfixturevalue("tflite_runtime_python")

        def run(inputs):
            files = [tmp_path / "inputs.npz", tmp_path / "outputs.npz"]
            np.savez(files[0], **inputs)
            subprocess.run([python, HERE / "run_tflite_runtime.py", path, *files], check=True)
            with np.load(files[1]) as outputs:
                return dict(outputs)

        return run

    return {
        "onnxruntime": (tmp_path / "model.onnx", open_onnxruntime),
        "ai-edge-litert": (tmp_path / "model.tflite", open_litert),
        "tflite-runtime": (tmp_path / "model.tflite", open_tflite_runtime),
    }[request.param]
