"""Convolution, ReLU and BatchNorm as one clamped convolution, which is exactly the same function."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from surgsdk.training.neural.modules import Conv


@dataclass(frozen=True)
class ClampedConv:
    weight: Tensor  # (outputs, taps, inputs)
    bias: Tensor
    low: Tensor
    high: Tensor

    def then(self, gain: Tensor, shift: Tensor | float = 0.0) -> ClampedConv:
        """This, followed by gain * output + shift. A negative gain swaps the floor and the ceiling."""
        ends = torch.stack([self.low, self.high]) * gain
        ends = ends.masked_fill(gain == 0, 0.0) + shift
        return ClampedConv(self.weight * gain[:, None, None], self.bias * gain + shift, *ends.sort(0).values)

    def after(self, gain: Tensor) -> ClampedConv:
        """This, for inputs that were multiplied by `gain`."""
        return replace(self, weight=self.weight / gain)


@torch.no_grad()
def fold(layer: Conv) -> ClampedConv:
    conv, norm = layer.conv, layer.norm
    assert conv.bias is not None
    floor = torch.zeros_like(conv.bias)
    rectified = ClampedConv(conv.weight[:, :, 0].transpose(1, 2), conv.bias, floor, floor + torch.inf)
    if norm is None:
        return rectified
    assert norm.running_mean is not None and norm.running_var is not None
    gain = norm.weight / torch.sqrt(norm.running_var + norm.eps)
    return rectified.then(gain, norm.bias - gain * norm.running_mean)
