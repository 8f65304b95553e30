"""Random convolutions over the stroke view, which see the order and the place that the measures leave out."""

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32, Float64

STEPS = 32

_KERNELS = 96  # for each dilation
_DILATIONS = (1, 2, 4)
_TAPS = 5
_CEILING = 8  # in standard deviations of a kernel's output


def features(windows: Float32, tools: int, seed: int) -> Float64:
    """From raw windows (recordings, steps, channels): the mean over the steps of each channel and kernel."""
    windows = _without_size(windows, tools)
    windows -= windows.mean(0)
    windows /= 1.5 * np.abs(windows).mean((0, 1)) + 1e-6
    windows = windows.clip(-_runtime.CHANNEL_LIMIT, _runtime.CHANNEL_LIMIT)
    random = np.random.default_rng(seed)
    means = [windows.mean(1)]
    for dilation in _DILATIONS:
        padded = np.pad(windows, ((0, 0), (_TAPS // 2 * dilation,) * 2, (0, 0)))
        kernels = _kernels(windows.shape[2], random)
        outputs = np.zeros((len(windows), STEPS, _KERNELS), np.float32)
        for tap in range(_TAPS):
            outputs += padded[:, tap * dilation :][:, :STEPS] @ kernels[tap]
        outputs /= outputs.std((0, 1)) + 0.03
        outputs += random.uniform(-1, 1, _KERNELS)
        means.append(outputs.clip(0, _CEILING).mean(1))
    return np.hstack(means, dtype=np.float64)


def _without_size(windows: Float32, tools: int) -> Float32:
    """The view ends with the tools' spacings, their places, and lengths that the measures have already."""
    kept = windows[:, :, : -(1 + 2 * tools)].copy()
    places, spacings = 3 * tools, tools * (tools - 1) // 2
    size = np.sqrt(np.square(kept[:, :, -places:]).mean((1, 2), keepdims=True))
    kept[:, :, -(places + spacings) :] /= size + 1e-6
    return kept


def _kernels(channels: int, random: np.random.Generator) -> Float32:
    """(taps, channels, kernels). Each reads one channel or two, and half of them answer only to change."""
    kernels = random.normal(size=(_TAPS, channels, _KERNELS))
    kernels -= kernels.mean(0) * random.integers(2, size=_KERNELS)
    kernels *= random.random((channels, _KERNELS)).argsort(0) < random.integers(1, 3, _KERNELS)
    return kernels.astype(np.float32)
