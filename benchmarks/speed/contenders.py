"""Every way of running a workload, as calls that take windows and give (probabilities, variance)."""

from functools import partial
from itertools import count, cycle

import surgsdk
from benchmarks.speed.masks import with_masks
from benchmarks.speed.models import model_of
from benchmarks.speed.peers import Run, litert, onnx_runtime, open_vino, pytorch
from benchmarks.speed.rewrites import PooledTflite, file_of, onnx_files, own_lstm_files, widened
from benchmarks.speed.timing import Job, fastest
from benchmarks.speed.workloads import Workload
from surgsdk._runtime import TIERS
from surgsdk.training.export.tflite_graph import TfliteGraph


def ours(workload: Workload, max_tier: int = 0) -> tuple[Run, int]:
    """The call, and the tier that it uses."""
    scorer = surgsdk.Scorer.load(model_of(workload).to_bytes(), TIERS[max_tier])
    predict, passes, seeds = scorer.predict, workload.passes, count()
    return lambda windows: predict(windows, passes, next(seeds)), TIERS.index(scorer.tier)


def peer_variants(workload: Workload) -> dict[str, dict[str, Run]]:
    """For each peer, every form of the network that might be its fastest."""
    network, file = widened(workload.network), partial(file_of, workload)
    onnx, own_lstm = onnx_files(workload), own_lstm_files(workload)
    tflite = {"float": file(TfliteGraph(int8=False)), "int8, rewritten": file(PooledTflite(int8=True))}
    variants = {
        "PyTorch": {"float": pytorch.load(network, workload.passes > 0)},
        "ONNX Runtime": {name: onnx_runtime.load(model) for name, model in (onnx | own_lstm).items()},
        "OpenVINO": {name: open_vino.load(model) for name, model in onnx.items()},
        "LiteRT": {name: litert.load(model) for name, model in tflite.items()},
    }
    return {
        peer: {name: with_masks(run, workload) for name, run in runs.items()}
        for peer, runs in variants.items()
    }


def best_variant(runs: dict[str, Run], workload: Workload, cold: bool = False) -> str:
    return fastest({name: as_job(run, workload) for name, run in runs.items()}, cold)


def as_job(run: Run, workload: Workload, variety: int = 1) -> Job:
    """With a variety of inputs, the branch predictor cannot learn them. Only we are given that handicap."""
    inputs = cycle(workload.inputs(variety))
    return lambda: run(next(inputs))
