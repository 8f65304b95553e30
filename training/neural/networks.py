"""The two papers' networks in float, and how a model file keeps their weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from surgsdk.arrays import Float32
from surgsdk.errors import Error
from surgsdk.model import codec
from surgsdk.training.neural.modules import BiLstm, Conv, Dense, Dropout, FinalStates, MeanPool

TRAINING_DROPOUT = 0.2
PAPER_WIDTHS = {"cut": (16, 32, 64, 128), "skill": (64, 64, 64, 64)}
PAPER_CLASSES = {"cut": 6, "skill": 2}
WIDTH_LIMIT = 1024
_BATCH = 64

_Layout = tuple[list[list[nn.Module]], list[nn.Module]]


class FloatNetwork(nn.Module):
    """The cutting CNN ("cut") or the skill network ("skill"), as published unless sizes are given.

    It maps windows (batch, steps, channels) to logits, through branches and a head as layers.Network does.
    """

    def __init__(
        self, arch: str, channels: int, classes: int | None = None, widths: Sequence[int] | None = None
    ) -> None:
        super().__init__()
        self.arch, self.channels = arch, channels
        self.classes, self.widths = classes or PAPER_CLASSES[arch], tuple(widths or PAPER_WIDTHS[arch])
        if not all(1 <= width <= WIDTH_LIMIT for width in self.widths):
            raise Error(f"Widths lie between 1 and {WIDTH_LIMIT}, and {list(self.widths)} do not.")
        branches, head = (_cut if arch == "cut" else _skill)(channels, self.classes, self.widths)
        self.branches = [nn.ModuleList(branch) for branch in branches]
        self.head = nn.ModuleList(head)
        self.add_module("all_branches", nn.ModuleList(self.branches))

    def forward(self, windows: Tensor, real: Tensor | None = None) -> Tensor:
        return _through(self.head[-1:], self.features(windows, real), None)

    def features(self, windows: Tensor, real: Tensor | None = None) -> Tensor:
        """What the last layer sees."""
        joined = torch.cat([_through(branch, windows, real) for branch in self.branches], 1)
        return _through(self.head[:-1], joined, None)

    @torch.no_grad()
    def infer(self, windows: Sequence[Float32]) -> tuple[Tensor, Tensor]:
        """The features and the logits, with dropout off, for any number of windows (steps, channels)."""
        self.eval()
        device = next(self.parameters()).device
        batches = (windows[start : start + _BATCH] for start in range(0, len(windows), _BATCH))
        features = torch.cat([self.features(*pad(batch, device)) for batch in batches])
        return features, _through(self.head[-1:], features, None)

    def first_layers(self) -> list[nn.Module]:
        """The first half of each branch's learned layers, which hold the patterns that tasks share."""
        learned = [[layer for layer in branch if list(layer.parameters())] for branch in self.branches]
        return [layer for branch in learned for layer in branch[: len(branch) // 2]]

    def to_bytes(self) -> bytes:
        tensors = tuple(tensor.float().cpu().numpy() for tensor in self.state_dict().values())
        return codec.encode(_Stored(self.arch, self.channels, self.classes, self.widths, tensors))

    @classmethod
    def from_bytes(cls, weights: bytes) -> FloatNetwork:
        """The network in a Model's `weights`, with dropout off."""
        try:
            stored = codec.decode(weights, _Stored)
            network = cls(stored.arch, stored.channels, stored.classes, stored.widths)
            tensors = map(torch.tensor, stored.tensors)
            network.load_state_dict(dict(zip(network.state_dict(), tensors, strict=True)))
        except Exception as error:
            raise Error("The model holds no float weights of a cut or skill network.") from error
        return network.eval()


@dataclass(frozen=True)
class _Stored:
    arch: str
    channels: int
    classes: int
    widths: tuple[int, ...]
    tensors: tuple[Float32, ...]


def pad(windows: Sequence[Float32], device: torch.device | None = None) -> tuple[Tensor, Tensor | None]:
    """Windows (steps, channels) of any lengths, as a network's arguments."""
    lengths = np.array([len(window) for window in windows])
    real = np.arange(lengths.max()) < lengths[:, None]
    batch = np.zeros((*real.shape, windows[0].shape[1]), np.float32)
    batch[real] = np.concatenate(windows)
    return torch.as_tensor(batch, device=device), None if real.all() else torch.as_tensor(real, device=device)


def _through(layers: nn.ModuleList, x: Tensor, real: Tensor | None) -> Tensor:
    for layer in layers:
        x = layer(x, real)
    return x


def _cut(channels: int, classes: int, widths: tuple[int, ...]) -> _Layout:
    blocks: list[nn.Module] = []
    for inputs, width in zip((channels, *widths), widths, strict=False):
        blocks += [Conv(inputs, width, 3), Conv(width, width, 3, batch_norm=True)]
    return [[*blocks, MeanPool()]], [Dropout(TRAINING_DROPOUT), Dense(widths[-1], classes)]


def _skill(channels: int, classes: int, widths: tuple[int, ...]) -> _Layout:
    if len(widths) != 4:
        raise Error(
            f"The skill network takes four widths, not {len(widths)}: "
            "its two convolutions, its LSTMs and its dense layer."
        )
    first, second, hidden, dense = widths
    rate = TRAINING_DROPOUT
    convolutional = [
        Conv(channels, first, 5),
        Dropout(rate),
        Conv(first, second, 5),
        Dropout(rate),
        MeanPool(),
    ]
    recurrent = [BiLstm(channels, hidden), BiLstm(2 * hidden, hidden), FinalStates(), Dropout(rate)]
    return [convolutional, recurrent], [Dense(second + 2 * hidden, dense, relu=True), Dense(dense, classes)]
