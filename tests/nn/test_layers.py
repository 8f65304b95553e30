"""Each layer of the runtime, against PyTorch."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_networks import conv, dense, load, lstm, network, skill_network, torch_probabilities

from surgsdk.model.layers import Dropout, FinalStates, Grid, MeanPool

pytest.importorskip("torch")
examples = settings(max_examples=40, deadline=None, derandomize=True)
sizes = st.sampled_from([1, 2, 3, 7, 15, 16, 17, 33, 48, 64, 65, 100])


def assert_matches_torch(description, steps, tolerance):
    windows = np.random.default_rng(1).standard_normal((3, steps, description.channels), np.float32)
    mean, variance = load(description).predict(windows)
    # Logarithms, so that an error in an unlikely class counts too.
    np.testing.assert_allclose(
        np.log(mean), np.log(torch_probabilities(description, windows)), atol=tolerance
    )
    assert not variance.any()


@examples
@given(sizes, sizes, sizes, st.sampled_from([1, 3, 5, 9]), st.sampled_from([1, 2, 5, 200]), st.booleans())
def test_convolution_matches_torch(inputs, outputs, steps, taps, dilation, relu):
    rng = np.random.default_rng(0)
    branch = [conv(rng, inputs, outputs, taps, dilation, relu), MeanPool()]
    # The bias is rounded to a unit of the sum, and units shrink as the terms grow in number.
    assert_matches_torch(
        network(inputs, branch, head=[dense(rng, outputs, 16)]), steps, 0.004 / (inputs * taps) ** 0.5
    )


@examples
@given(sizes, sizes, sizes, st.booleans())
def test_stacked_convolutions_match_torch(first, second, steps, relu):
    rng = np.random.default_rng(0)
    branch = [conv(rng, 7, first, relu=relu), conv(rng, first, second), conv(rng, second, 20, 5), MeanPool()]
    assert_matches_torch(network(7, branch, head=[dense(rng, 20, 6)]), steps, 0.01 + 0.05 / steps**0.5)


def test_a_negative_batch_norm_scale_turns_the_floor_into_a_ceiling():
    rng = np.random.default_rng(0)
    plain = conv(rng, 5, 24)
    flipped = replace(
        plain, output=Grid(6 / 255, 230), scale=-plain.scale, low=0.5 - plain.high, high=0.5 - plain.low
    )
    assert_matches_torch(
        network(5, [flipped, conv(rng, 24, 8), MeanPool()], head=[dense(rng, 8, 4)]), 30, 2e-3
    )


@examples
@given(sizes, sizes, sizes, st.sampled_from([FinalStates(), MeanPool()]))
def test_lstm_matches_torch(inputs, hidden, steps, pool):
    rng = np.random.default_rng(0)
    description = network(inputs, [lstm(rng, inputs, hidden), pool], head=[dense(rng, 2 * hidden, 6)])
    assert_matches_torch(description, steps, 0.03)


@examples
@given(sizes, sizes)
def test_joined_mean_pools_match_torch(channels, steps):
    head = [dense(np.random.default_rng(0), 2 * channels, 16)]
    assert_matches_torch(network(channels, [MeanPool()], [MeanPool()], head=head), steps, 1e-4)


@examples
@given(sizes, sizes, st.integers(1, 16))
def test_dense_layers_match_torch(inputs, hidden, classes):
    rng = np.random.default_rng(0)
    head = [Dropout(0.5), dense(rng, hidden, classes)]
    assert_matches_torch(network(inputs, [MeanPool(), dense(rng, inputs, hidden, True)], head=head), 2, 1e-4)


def test_the_skill_network_matches_torch():
    assert_matches_torch(skill_network(np.random.default_rng(0), 48, 64), 120, 0.02)


@pytest.mark.parametrize("weight", [1, 4, 63])
def test_a_convolution_with_coarse_or_idle_channels_matches_torch(weight):
    # Sums of one small weight are too coarse to rescale in integers.
    rng = np.random.default_rng(0)
    weights = np.eye(8, 5)[:, None] * weight
    first = replace(conv(rng, 5, 8, 1), weight=weights, scale=np.full(8, 1.7 / weight))
    description = network(5, [first, conv(rng, 8, 8), MeanPool()], head=[dense(rng, 8, 4)])
    assert_matches_torch(description, 50, 5e-3)


def test_a_long_sequence_is_pooled_without_overflow():
    rng = np.random.default_rng(0)
    large = replace(conv(rng, 16, 4), weight=np.full((4, 3, 16), 63), high=np.full(4, 1e9))
    runtime = load(
        network(16, [large, MeanPool()], head=[replace(dense(rng, 4, 2), weight=np.eye(2, 4) / 50)])
    )
    short, long = (runtime.predict(np.full((1, steps, 16), 4))[0] for steps in (1000, 300_000))
    np.testing.assert_allclose(long, short, atol=1e-3)


@examples
@given(st.sampled_from([40, 65, 100]), sizes, st.booleans())
def test_a_dense_layer_of_mostly_zeros_gives_the_bits_of_a_full_one(inputs, outputs, relu):
    rng = np.random.default_rng(0)
    layer, last = dense(rng, inputs, outputs, relu), dense(rng, outputs, 5)
    kept = rng.permutation(layer.weight.size).reshape(layer.weight.shape) < layer.weight.size // 40
    windows = rng.standard_normal((3, 1, inputs), np.float32)
    sparse, full = (
        load(network(inputs, head=[replace(layer, weight=np.where(kept, layer.weight, rest)), last]))
        for rest in np.float32([0, 1e-30])
    )
    assert np.array_equal(sparse.predict(windows)[0], full.predict(windows)[0])
