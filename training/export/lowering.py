"""Each layer of the network, written once as operations of a Graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from surgsdk.errors import Error
from surgsdk.model import layers
from surgsdk.model.layers import Grid

from .graph import Array, Filter, Graph, Operator, Size, Tensor
from .masks import masks_of


@dataclass(frozen=True)
class Sizes:
    """A number fixes a size in the file; a name leaves it to the caller. With 0 passes, dropout is left out."""

    passes: Size = "passes"
    windows: Size = "windows"
    steps: Size = "steps"


def lower(network: layers.Network, graph: Graph, sizes: Sizes) -> bytes:
    """The file whose outputs are the classes' probabilities and, with dropout, their variance over passes."""
    windows = graph.input("windows", (sizes.windows, sizes.steps, network.channels))
    lowering = _Lowering(network, graph, sizes)
    if network.branches:
        start = lowering.onto(graph.one_pass(windows), network.input)
        features = lowering.join([lowering.chain(start, branch) for branch in network.branches])
    else:
        features = graph.pool(graph.one_pass(windows))
    samples = graph.softmax(lowering.chain(features, network.head))
    outputs = {"probabilities": graph.over_passes(samples)}
    if sizes.passes != 0:
        deviation = graph.combine("Sub", samples, outputs["probabilities"])
        outputs["variance"] = graph.over_passes(graph.combine("Mul", deviation, deviation))
    notes = [f"{mask.name} is 0 at a rate of {mask.rate:g}, and otherwise 1." for mask in lowering.masks]
    return graph.finish(outputs, " ".join(["A surgsdk network.", *notes]))


class _Lowering:
    def __init__(self, network: layers.Network, graph: Graph, sizes: Sizes) -> None:
        self.graph, self.sizes = graph, sizes
        self.masks = masks_of(network) if sizes.passes != 0 else []
        self.unused_masks = iter(self.masks)

    def chain(self, x: Tensor, chain: Sequence[layers.Layer]) -> Tensor:
        graph = self.graph
        match chain:
            case []:
                return x
            case [layers.Conv() as conv, layers.MeanPool(), *rest]:
                return self.chain(self.pooled_conv(x, conv), rest)
            case [layers.Conv() as conv, *_]:
                x = self.conv(x, conv)
            case [layers.BiLstm() as lstm, *_]:
                if x.shape[0] != 1:
                    raise Error("This network cannot be exported: it has dropout before an LSTM.")
                x = graph.bilstm(graph.convert(x, None), lstm)
            case [layers.Dropout(), *_] if self.masks:
                x = self.dropout(x)
            case [layers.MeanPool(), *_]:
                x = graph.pool(x)
            case [layers.FinalStates(), *_]:
                x, half = graph.convert(x, None), int(x.shape[-1]) // 2
                x = graph.join([graph.pick(x, -1, range(half)), graph.pick(x, 0, range(half, 2 * half))])
            case [layers.Dense() as dense, *_]:
                x = graph.dense(x, dense)
        return self.chain(x, chain[1:])

    def onto(self, x: Tensor, grid: Grid) -> Tensor:
        """A float graph does not round, but must still clamp as the grid does."""
        return self.graph.convert(x, grid) if self.graph.int8 else self.clamp(x, *_ends(grid))

    def beside(self, x: Tensor, values: Array | float, grid: Grid | None = None) -> Tensor:
        """A constant for each of x's channels."""
        return self.graph.constant(np.array(values, ndmin=len(x.shape)), grid)

    def bound(self, operator: Operator, x: Tensor, limit: Array | float) -> Tensor:
        return self.graph.combine(operator, x, self.beside(x, limit, x.grid), x.grid)

    def clamp(self, x: Tensor, low: Array | float, high: Array | float) -> Tensor:
        return self.bound("Min", self.bound("Max", x, low), high)

    def add(self, x: Tensor, offsets: Array, grid: Grid | None = None) -> Tensor:
        return self.graph.combine("Add", x, self.beside(x, offsets, grid), grid) if offsets.any() else x

    def conv(self, x: Tensor, conv: layers.Conv) -> Tensor:
        grid = conv.output
        low, high = (np.clip(bound, *_ends(grid)) for bound in (conv.low, conv.high))
        if x.grid is None:
            return self.clamp(self.graph.conv(x, _filter(conv, None), None), low, high)
        # Runtimes fuse a ReLU and have a fast Add, but no fast Max. Floors on the grid keep this exact.
        floors = np.rint(low / grid.step) * grid.step
        x = self.add(self.above_floors(x, conv, floors, grid.step), floors, grid)
        # With no floors to add, x is still on the ReLU's grid, which may reach higher than the layer's.
        reaches_higher = high.min() < _ends(x.grid or grid)[1] - grid.step / 2
        return self.bound("Min", x, high) if reaches_higher else x

    def pooled_conv(self, x: Tensor, conv: layers.Conv) -> Tensor:
        """The runtime does not round what it pools, so an int8 graph takes the finest grid that will do."""
        graph = self.graph
        if x.grid is None:
            return graph.pool(self.clamp(graph.conv(x, _filter(conv, None), None), conv.low, conv.high))
        floors = np.maximum(conv.low, _ends(conv.output)[0])
        spans = np.clip(conv.high - floors, 0, 255 * conv.output.step)
        step = max(float(spans.max()), conv.output.step) / 255
        x = self.above_floors(x, conv, floors, step)
        x = self.bound("Min", x, spans) if spans.min() < 254.5 * step else x
        # Adding the floors after the mean keeps them off the grid, and spares a pass over the sequence.
        return self.add(graph.pool(x), floors)

    def above_floors(self, x: Tensor, conv: layers.Conv, floors: Array, step: float) -> Tensor:
        taps = _filter(replace(conv, bias=conv.bias - floors), x.grid)
        return self.graph.conv(x, replace(taps, relu=True), Grid(step, 0))

    def dropout(self, x: Tensor) -> Tensor:
        graph, sizes, mask = self.graph, self.sizes, next(self.unused_masks)
        gain = Grid(1 / (1 - mask.rate), 0)
        kept = graph.input(mask.name, mask.shape(sizes.passes, sizes.windows, sizes.steps), gain)
        if x.grid is None:
            return graph.combine("Mul", x, graph.convert(kept, None))
        # The gain goes into the grid, so the bytes that are kept do not change.
        return graph.combine("Mul", x, kept, Grid(x.grid.step * gain.step, x.grid.zero))

    def join(self, vectors: list[Tensor]) -> Tensor:
        graph = self.graph
        sampled = next((vector for vector in vectors if vector.shape[0] != 1), None)
        if sampled and any(vector.shape[0] == 1 for vector in vectors):
            # Joining does not broadcast, so a branch without dropout gets its passes from a column of zeros.
            nothing = np.zeros((1, int(sampled.shape[-1])), np.float32)
            zeros = graph.dense(sampled, layers.Dense(False, nothing, nothing[:, 0]))
            vectors = [graph.combine("Add", vector, zeros) for vector in vectors]
        return graph.join(vectors) if vectors[1:] else vectors[0]


def _ends(grid: Grid) -> tuple[float, float]:
    return -grid.zero * grid.step, (255 - grid.zero) * grid.step


def _filter(conv: layers.Conv, source: Grid | None) -> Filter:
    scale = np.abs(conv.scale)
    if source:
        # A channel that training has silenced has almost no scale, and its bias would overflow 32 bits.
        scale = np.maximum(scale, np.maximum(np.abs(conv.bias), conv.output.step) / source.step / 2**24)
    ratio = np.divide(conv.scale, scale, out=np.zeros_like(scale), where=scale > 0)
    weight = np.rint(conv.weight * ratio[:, None, None]).astype(np.int8)
    return Filter(weight, scale.astype(np.float32), conv.bias.astype(np.float32), conv.dilation, relu=False)
