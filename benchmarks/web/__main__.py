"""python -m benchmarks.web: the npm package beside onnxruntime-web, in one Node.js process."""

import base64
import json
import subprocess
import sys
from dataclasses import replace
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


def way(workload: Workload, feeds: tuple[np.ndarray, ...], batch: int) -> dict[str, object]:
    """The peer's graphs for this many windows at a time, and the inputs of each call."""
    part, (windows, *masks) = replace(workload, windows=batch), feeds
    calls = [
        [windows[at : at + batch], *(mask[:, at : at + batch] for mask in masks)]
        for at in range(0, len(windows), batch)
    ]
    note = "" if batch == workload.windows else ", a window at a time"
    return {
        "graphs": {
            name + note: encoded(file) for name, file in (onnx_files(part) | own_lstm_files(part)).items()
        },
        "calls": [
            [{"type": x.dtype.name, "shape": x.shape, "data": encoded(x.tobytes())} for x in call]
            for call in calls
        ],
    }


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
        "ways": [way(workload, feeds, batch) for batch in {1, workload.windows}],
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
    # With no first, quick compiler, all of the peer is optimised from its first call.
    subprocess.run(["node", "--no-liftoff", HERE / "race.js", ROOT / "build/web/package", plan], check=True)


if __name__ == "__main__":
    main()
