"""Random convolutions, whose pooled outputs are the features. They are drawn once, and never trained."""

from collections.abc import Sequence

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Bool, Float32, Float64, Int8
from surgsdk.model.layers import Conv, Grid

INPUT_GRID = Grid(_runtime.CHANNEL_LIMIT / 127, 128)
KERNELS = {"path": 64, "timing": 64, "spacing": 16, "mixed": 64, "place": 64}  # for each dilation
_READS = {"mixed": 3, "place": 3}
_DILATIONS = (1, 2, 4)
_TAPS = 5
_PEAK_WEIGHT = 7
_CEILING = 8.0  # in standard deviations of a kernel's output
_CHUNK = 256


def draw(families: dict[str, int], windows: Float32, random: np.random.Generator) -> list[Conv]:
    """Kernels that each read a few channels, of one family or of several, scaled to these windows."""
    sample = _on_grid(windows[:: 1 + len(windows) // (2 * _CHUNK)])
    family_of_channel = np.repeat(list(families), list(families.values()))
    readable = {name: family_of_channel == name for name in KERNELS}
    readable |= {"mixed": family_of_channel != "place", "place": family_of_channel != ""}
    convs = []
    for dilation in _DILATIONS:
        weight = np.array(
            [
                _kernel(readable[name], _READS.get(name, 2), random)
                for name, count in KERNELS.items()
                for _ in range(count if families.get(name, True) else 0)
            ]
        )
        scale = 1 / (_convolve(sample, weight, dilation).std((0, 1)) + INPUT_GRID.step)
        bias = random.uniform(-1, 1, len(weight)).astype(np.float32)
        low = np.zeros_like(bias)
        convs.append(Conv(dilation, Grid(2 * _CEILING / 255, 128), weight, scale, bias, low, low + _CEILING))
    return convs


def features(convs: Sequence[Conv], windows: Float32) -> Float64:
    """What the runtime's branches give: each convolution's mean over the steps, and then the window's own."""
    rows = []
    for start in range(0, len(windows), _CHUNK):
        chunk = _on_grid(windows[start : start + _CHUNK])
        outputs = [
            (_convolve(chunk, c.weight, c.dilation) * c.scale + c.bias).clip(c.low, c.high) for c in convs
        ]
        rows.append(np.hstack([output.mean(1) for output in (*outputs, chunk)]))
    return np.vstack(rows, dtype=np.float64)


def _kernel(allowed: Bool, most: int, random: np.random.Generator) -> Int8:
    kernel = np.zeros((_TAPS, len(allowed)), np.int8)
    for channel in random.permutation(np.flatnonzero(allowed))[: random.integers(1, most + 1)]:
        taps = random.normal(size=_TAPS)
        taps -= taps.mean() * random.integers(2)  # half of them answer only to change
        kernel[:, channel] = np.rint(_PEAK_WEIGHT * taps / np.abs(taps).max())
    return kernel


def _on_grid(windows: Float32) -> Float32:
    rounded: Float32 = np.rint(windows / np.float32(INPUT_GRID.step)) * np.float32(INPUT_GRID.step)
    return rounded


def _convolve(windows: Float32, weight: Int8, dilation: int) -> Float32:
    count, steps, _ = windows.shape
    padded = np.pad(windows, ((0, 0), (_TAPS // 2 * dilation,) * 2, (0, 0)))
    taps = np.concatenate([padded[:, tap * dilation :][:, :steps] for tap in range(_TAPS)], 2)
    flat = taps.reshape(count * steps, -1) @ weight.reshape(len(weight), -1).T.astype(np.float32)
    outputs: Float32 = flat.reshape(count, steps, -1)
    return outputs
