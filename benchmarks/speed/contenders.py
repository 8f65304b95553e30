"""Every way of running a workload, as calls that take windows and give (probabilities, variance)."""

from itertools import count, cycle

import surgsdk
from benchmarks.speed.masks import with_masks
from benchmarks.speed.models import model_of
from benchmarks.speed.peers import Run, litert, onnx_runtime, open_vino, pytorch
from benchmarks.speed.rewrites import BatchedOnnx, OrtOnnx, PooledOnnx, PooledTflite, widened
from benchmarks.speed.timing import Job, fastest
from benchmarks.speed.workloads import Workload
from surgsdk.scoring.scorer import TIERS
from surgsdk.training.export.graph import Graph
from surgsdk.training.export.lowering import Sizes, lower
from surgsdk.training.export.onnx_graph import OnnxGraph
from surgsdk.training.export.tflite_graph import TfliteGraph


def ours(workload: Workload, max_tier: int = 0) -> tuple[Run, int]:
    """The call, and the tier that it uses."""
    scorer = surgsdk.Scorer.load(model_of(workload).to_bytes(), TIERS[max_tier])
    predict, passes, seeds = scorer.predict, workload.passes, count()
    return lambda windows: predict(windows, passes, next(seeds)), TIERS.index(scorer.tier)


def peer_variants(workload: Workload) -> dict[str, dict[str, Run]]:
    """For each peer, every form of the network that might be its fastest."""
    network, sizes = widened(workload.network), Sizes(workload.passes, workload.windows, workload.steps)

    def file(graph: Graph) -> bytes:
        return lower(network, graph, sizes)

    rewritten = BatchedOnnx if workload.arch == "cut" else PooledOnnx
    onnx = {
        "float": file(rewritten(int8=False)),
        "int8": file(OnnxGraph(int8=True)),
        "int8, rewritten": file(rewritten(int8=True)),
    }
    own_lstm = {"int8, own LSTM": file(OrtOnnx(int8=True))} if workload.arch == "skill" else {}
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
