"""The dropout masks that an exported graph takes as inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surgsdk.arrays import Float32, UInt8
from surgsdk.errors import Error
from surgsdk.model import layers


@dataclass(frozen=True)
class Mask:
    """One Dropout layer's input: 1 keeps an element and 0 drops it. The graph scales up what is kept."""

    name: str
    rate: float
    width: int
    over_time: bool

    def shape[S](self, passes: S, windows: S, steps: S) -> tuple[S | int, ...]:
        return (passes, windows, steps, self.width) if self.over_time else (passes, windows, self.width)


def masks_of(network: layers.Network) -> list[Mask]:
    """In the order of the layers: each branch, then the head."""
    masks: list[Mask] = []

    def width_after(chain: Sequence[layers.Layer], width: int, over_time: bool) -> int:
        for layer in chain:
            match layer:
                case layers.Dropout():
                    masks.append(Mask(f"mask_{len(masks)}", layer.rate, width, over_time))
                case layers.Conv() | layers.Dense():
                    width = len(layer.bias)
                case layers.BiLstm():
                    width = 2 * layer.hidden_weight.shape[-1]
                case layers.MeanPool() | layers.FinalStates():
                    over_time = False
        return width

    features = sum(width_after(branch, network.channels, True) for branch in network.branches)
    width_after(network.head, features, False)
    return masks


def graph_inputs(
    network: layers.Network, windows: Float32, passes: int = 50, seed: int = 0
) -> dict[str, Float32 | UInt8]:
    """The windows and freshly drawn masks, under the names that an exported graph gives them.

    With 0 passes there are no masks, as in a graph exported without dropout.
    """
    if np.ndim(windows) != 3 or np.shape(windows)[2] != network.channels:
        raise Error(f"Windows must be (K, steps, {network.channels}), not {np.shape(windows)}.")
    if passes < 0 or seed < 0:
        raise Error("passes and seed cannot be negative.")
    random = np.random.default_rng(seed)
    inputs: dict[str, Float32 | UInt8] = {"windows": np.ascontiguousarray(windows, np.float32)}
    for mask in masks_of(network) if passes else []:
        draws = random.random(mask.shape(passes, *np.shape(windows)[:2]), np.float32)
        inputs[mask.name] = (draws >= mask.rate).view(np.uint8)
    return inputs
