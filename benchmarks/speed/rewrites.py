"""The exporter's graphs, rewritten for speed alone: fixed sizes, rounded pooling, a runtime's own operators."""

from dataclasses import replace

import numpy as np
import onnx

from benchmarks.speed.workloads import Workload
from surgsdk.model.layers import NARROW_LIMIT, BiLstm, Conv, Grid, Layer, Network
from surgsdk.training.export.graph import Graph, Shape, Tensor, resized
from surgsdk.training.export.lowering import Sizes, lower
from surgsdk.training.export.onnx_graph import OnnxGraph, ints
from surgsdk.training.export.tflite_graph import TfliteGraph


def widened(network: Network) -> Network:
    """Gives all eight bits back to sequences that were narrowed for our kernels, so peers need no clamp."""

    def widen(layer: Layer) -> Layer:
        if not isinstance(layer, Conv):
            return layer
        step, zero = layer.output.step, layer.output.zero
        if layer.high.max() > step * (NARROW_LIMIT + 0.5 - zero):
            return layer
        high = np.where(layer.high > step * (NARROW_LIMIT - 0.5 - zero), np.float32(np.inf), layer.high)
        return replace(layer, output=Grid(step / 2, 2 * zero), high=high)

    return replace(network, branches=tuple(tuple(map(widen, branch)) for branch in network.branches))


class _UnroundedLstm(Graph):
    """Gives the LSTM the windows as they came, with no trip to int8 and back."""

    windows = rounded_windows = None

    def convert(self, x: Tensor, grid: Grid | None) -> Tensor:
        if grid:
            self.windows, self.rounded_windows = x, super().convert(x, grid)
            return self.rounded_windows
        return self.windows if x == self.rounded_windows else super().convert(x, grid)


class PooledOnnx(_UnroundedLstm, OnnxGraph):
    """Pools in int8, where an image of the batch is one window."""

    def pool(self, x: Tensor) -> Tensor:
        return self.pool_images(x) if x.shape[1] == 1 else super().pool(x)

    def pool_images(self, x: Tensor) -> Tensor:
        shape = resized(x.shape, 2)
        pooled = self.rounded(self.node("GlobalAveragePool", x.name), x.grid)
        return Tensor(self.node("Reshape", pooled, ints(*shape)), shape)


class BatchedOnnx(PooledOnnx):
    """Makes the windows the batch, for networks of convolutions whose sequences have no dropout."""

    pool = PooledOnnx.pool_images

    def one_pass(self, x: Tensor) -> Tensor:
        name = self.node("Transpose", self.node("Unsqueeze", x.name, ints(1)), perm=[0, 3, 1, 2])
        return Tensor(name, (1, *x.shape))


class OrtOnnx(PooledOnnx):
    """Uses ONNX Runtime's own int8 LSTM."""

    def recur(self, steps: str, layer: BiLstm) -> str:
        def whole(weight, scale):
            """One scale for each direction is faster than one for each row."""
            largest = scale.max(1)
            stored = np.rint(weight * (scale / largest[:, None])[..., None]).astype(np.int8)
            return stored.transpose(0, 2, 1), largest, np.zeros(2, np.int8)

        from_input, *input_grid = whole(layer.input_weight, layer.input_scale)
        from_state, *state_grid = whole(layer.hidden_weight, layer.hidden_scale)
        return self.node(
            "DynamicQuantizeLSTM",
            steps,
            from_input,
            from_state,
            np.concatenate([layer.bias, np.zeros_like(layer.bias)], axis=1),
            *[""] * 4,
            *input_grid,
            *state_grid,
            domain="com.microsoft",
            direction="bidirectional",
            hidden_size=layer.hidden_weight.shape[-1],
        )

    def finish(self, outputs: dict[str, Tensor], description: str) -> bytes:
        model = onnx.load_from_string(super().finish(outputs, description))
        model.opset_import.add(domain="com.microsoft", version=1)
        return model.SerializeToString()


class PooledTflite(_UnroundedLstm, TfliteGraph):
    """Pools in int8, and takes its masks as signed bytes, which need no conversion."""

    def pool(self, x: Tensor) -> Tensor:
        return self.convert(self.mean(x, axis=2), None)

    def input(self, name: str, shape: Shape, grid: Grid | None = None) -> Tensor:
        if grid is None:
            return super().input(name, shape)
        self.inputs[name] = self.file.tensor(shape, np.int8, grid.step, name=name)
        return Tensor(name, shape, Grid(grid.step, 128))


def file_of(workload: Workload, graph: Graph) -> bytes:
    return lower(widened(workload.network), graph, Sizes(workload.passes, workload.windows, workload.steps))


def onnx_files(workload: Workload) -> dict[str, bytes]:
    """Every form of the network that might be fastest in a runtime for ONNX."""
    rewritten = BatchedOnnx if workload.arch == "cut" else PooledOnnx
    graphs = {
        "float": rewritten(int8=False),
        "int8": OnnxGraph(int8=True),
        "int8, rewritten": rewritten(int8=True),
    }
    return {name: file_of(workload, graph) for name, graph in graphs.items()}


def own_lstm_files(workload: Workload) -> dict[str, bytes]:
    """One more, for ONNX Runtime alone."""
    return {"int8, own LSTM": file_of(workload, OrtOnnx(int8=True))} if workload.arch == "skill" else {}
