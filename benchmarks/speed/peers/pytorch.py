"""PyTorch in float, straight from the layers. It shares nothing with the exporter, and so is the reference."""

from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.speed.peers import Run
from surgsdk.model import codec, layers

# Sequences are (passes, channels, windows, steps) with channels last in memory: the CPU's fast layout.
Step = Callable[[Tensor, Iterator[Tensor]], Tensor]


def load(network: layers.Network, sampled: bool) -> Run:
    torch.set_num_threads(1)
    *branches, head = (list(_steps(chain, sampled)) for chain in (*network.branches, network.head))

    @torch.inference_mode()
    def run(windows, *masks):
        start, kept = torch.from_numpy(windows)[None].permute(0, 3, 1, 2), map(torch.from_numpy, masks)
        features = [_through(branch, start, kept) for branch in branches] or [start[..., 0].mT]
        samples = _through(head, torch.cat(features, 2), kept).softmax(2)
        if not sampled:
            return (samples[0].numpy(),)
        mean = samples.mean(0)
        return mean.numpy(), (samples - mean).square_().mean(0).numpy()

    return run


def from_file(encoded: bytes) -> Run:
    return load(codec.decode(encoded, layers.Network), sampled=False)


def _through(steps: list[Step], x: Tensor, masks: Iterator[Tensor]) -> Tensor:
    for step in steps:
        x = step(x, masks)
    return x


def _steps(chain: Sequence[layers.Layer], sampled: bool) -> Iterator[Step]:
    stack = [layer for layer in chain if isinstance(layer, layers.BiLstm)]
    for layer in chain:
        match layer:
            case layers.Conv():
                yield _conv(layer)
            case layers.FinalStates():
                yield _final_states(stack)
            case layers.Dropout() if sampled:
                yield _dropout(layer.rate)
            case layers.MeanPool():
                yield lambda x, _: x.permute(0, 2, 3, 1).sum(2).div_(x.shape[3])
            case layers.Dense():
                yield _dense(layer)


def _conv(layer: layers.Conv) -> Step:
    weight = torch.tensor(layer.weight * layer.scale[:, None, None])[:, None].permute(0, 3, 1, 2)
    bias, padding = torch.tensor(layer.bias), (0, layer.weight.shape[1] // 2)
    low, high = (torch.tensor(bound)[:, None, None] for bound in (layer.low, layer.high))
    if not layer.low.any() and layer.high.min() > 1e30:
        return lambda x, _: torch.conv2d(x, weight, bias, 1, padding).relu_()
    return lambda x, _: torch.conv2d(x, weight, bias, 1, padding).clamp_(low, high)


def _final_states(stack: list[layers.BiLstm]) -> Step:
    """The stacked LSTMs in one call."""
    inputs, hidden = stack[0].input_weight.shape[2], stack[0].hidden_weight.shape[2]
    lstm = torch.nn.LSTM(inputs, hidden, len(stack), bidirectional=True).requires_grad_(False).eval()
    values = [
        array
        for layer in stack
        for way in range(2)
        for array in (
            layer.input_weight[way] * layer.input_scale[way, :, None],
            layer.hidden_weight[way] * layer.hidden_scale[way, :, None],
            layer.bias[way],
            0 * layer.bias[way],
        )
    ]
    for parameter, value in zip(lstm.parameters(), values, strict=True):
        parameter.copy_(torch.tensor(value))
    return lambda x, _: torch.cat(lstm(x[0].permute(2, 1, 0))[1][0][-2:].unbind(), 1)[None]


def _dropout(rate: float) -> Step:
    def step(x: Tensor, masks: Iterator[Tensor]) -> Tensor:
        kept = next(masks).float()
        kept = kept.permute(0, 3, 1, 2) if kept.dim() == 4 else kept
        return kept.mul_(x.div_(1 - rate))

    return step


def _dense(layer: layers.Dense) -> Step:
    weight, bias = torch.tensor(layer.weight), torch.tensor(layer.bias)
    if layer.relu:
        return lambda x, _: functional.linear(x, weight, bias).relu_()
    return lambda x, _: functional.linear(x, weight, bias)
