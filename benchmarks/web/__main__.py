"""python -m benchmarks.web: the npm package beside onnxruntime-web, in one Node.js process."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

import surgsdk
from benchmarks.speed import CACHE, ROOT
from benchmarks.speed.checking import TOLERANCE
from benchmarks.speed.masks import with_masks
from benchmarks.speed.models import model_of, recording
from benchmarks.speed.peers import pytorch
from benchmarks.speed.rewrites import onnx_files, own_lstm_files
from benchmarks.speed.workloads import HEADLINE, Workload

HERE = Path(__file__).parent
VARIETY = 16  # of inputs, which only we are given, so that the branch predictor cannot learn them


def encoded(data: bytes | np.ndarray) -> str:
    return base64.b64encode(data).decode()


def describe(workload: Workload) -> dict[str, object]:
    """All that race.js needs to run a workload, and to check each contender first."""
    model, inputs = model_of(workload).to_bytes(), workload.inputs(VARIETY)
    feeds = with_masks(lambda *arrays: arrays, workload)(inputs[0])
    return {
        "name": workload.name,
        "steps": workload.steps,
        "passes": workload.passes,
        "model": encoded(model),
        "inputs": list(map(encoded, inputs)),
        "native": surgsdk.Scorer.load(model).predict(inputs[0], workload.passes)[0].ravel().tolist(),
        "graphs": {
            name: encoded(file) for name, file in (onnx_files(workload) | own_lstm_files(workload)).items()
        },
        "feeds": [
            {"type": array.dtype.name, "shape": array.shape, "data": encoded(array)} for array in feeds
        ],
        "reference": np.ravel(pytorch.load(workload.network, workload.passes > 0)(*feeds)[0]).tolist(),
        "tolerance": TOLERANCE,
    }


def frames(seconds: float) -> list[tuple[object, ...]]:
    cut = recording(seconds)
    return list(zip(cut.time.tolist(), cut.position[:, 0].tolist(), cut.rotation[:, 0].tolist(), strict=True))


def main() -> None:
    subprocess.run(
        [sys.executable, ROOT / "bindings/pack_web.py", "--output", CACHE], stdout=sys.stderr, check=True
    )
    subprocess.run(["npm", "ci", "--silent", "--ignore-scripts"], cwd=HERE, check=True)
    plan = CACHE / "web.json"
    plan.write_text(json.dumps({"workloads": list(map(describe, HEADLINE.values())), "cut": frames(3)}))
    subprocess.run(["node", HERE / "race.js", ROOT / "build/web/package", plan], check=True)


if __name__ == "__main__":
    main()
