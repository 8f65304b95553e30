"""What a quantised network says of recordings' windows, through the runtime."""

from collections.abc import Sequence

import numpy as np

from surgsdk import _runtime
from surgsdk.arrays import Float32, Float64
from surgsdk.model import codec, layers

PASSES = 50


def predict(
    network: layers.Network, windows: Sequence[Float32], passes: int = PASSES, seed: int = 0
) -> tuple[Float64, Float64]:
    """The mean and variance of each class's probability, averaged over each recording's windows."""
    runtime = _runtime.Network(codec.encode(network))
    moments = np.array([np.mean(runtime.predict(recording, passes, seed), 1) for recording in windows], float)
    return moments[:, 0], moments[:, 1]


def expected_score(probabilities: Float64) -> Float64:
    return np.asarray(probabilities @ np.linspace(0, 10, probabilities.shape[-1]))
