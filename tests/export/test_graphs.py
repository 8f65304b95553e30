"""Exported networks against our own runtime."""

from dataclasses import replace
from functools import cache

import numpy as np
import onnx
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from random_networks import skill_network

import surgsdk
from surgsdk import _runtime
from surgsdk.model import codec, layers
from surgsdk.training.export import export, graph_inputs
from surgsdk.training.neural.networks import FloatNetwork
from surgsdk.training.neural.quantising import quantise

CHANNELS = 7
each_network = pytest.mark.parametrize("name", ["cut", "skill", "unusual"])
each_precision = pytest.mark.parametrize("int8", [False, True], ids=["float", "int8"])


def windows_of(count, steps, seed=0):
    """Noise about a level that differs between windows, so that pooling does not make them all alike."""
    random = np.random.default_rng(seed)
    levels = random.standard_normal((count, 1, CHANNELS))
    return (0.7 * (levels + random.standard_normal((count, steps, CHANNELS)))).astype(np.float32)


@cache
def network_of(name):
    if name == "unusual":
        return unusual_network()
    torch.manual_seed(0)
    network, samples = FloatNetwork(name, CHANNELS).requires_grad_(False), windows_of(64, 32, seed=1)
    for module in network.modules():
        if isinstance(module, torch.nn.Conv2d | torch.nn.Linear):
            torch.nn.init.kaiming_normal_(module.weight)
        elif isinstance(module, torch.nn.LSTM):
            module.weight_ih_l0.mul_(4)
        elif isinstance(module, torch.nn.BatchNorm1d):
            module.momentum = 1.0
            module.bias.normal_(0, 0.2)
    network.train()(torch.from_numpy(samples))
    network.head[-1].linear.bias.sub_(network.eval()(torch.from_numpy(samples)).mean(0))
    return quantise(network, samples)


def unusual_network():
    """Dilation, ceilings, negative and vanishing scales, and branches with and without dropout."""
    random = np.random.default_rng(0)

    def floats(*shape):
        return random.standard_normal(shape, np.float32)

    def conv(inputs, taps, dilation, low, high):
        weight = random.integers(-63, 64, (6, taps, inputs), np.int8)
        scale = np.float32([1, -1, 1, 1e-12, 1, 1]) / np.float32(40 * np.sqrt(taps * inputs))
        bounds = (np.resize(np.float32(bound), 6) for bound in (low, high))
        return layers.Conv(dilation, layers.Grid(0.05, 120), weight, scale, 0.3 * floats(6), *bounds)

    mixed = conv(CHANNELS, 3, 1, [-0.4, -99], [99, 0.3])
    branches = (
        (conv(CHANNELS, 7, 4, 0, 99), layers.MeanPool()),
        (mixed, layers.Dropout(0.25), conv(6, 5, 2, [-99, 0.1], [0.2, 99]), layers.MeanPool()),
        (layers.MeanPool(),),
        (conv(CHANNELS, 9, 3, -99, 99), layers.MeanPool()),
    )
    head = (layers.Dropout(0.125), layers.Dense(False, 0.5 * floats(4, 18 + CHANNELS), floats(4)))
    return layers.Network(CHANNELS, layers.Grid(4 / 127, 128), branches, head)


def ours(network, windows, passes):
    return _runtime.Network(codec.encode(network)).predict(windows, passes, 0)


@each_network
@each_precision
def test_one_file_matches_us_at_any_window_count_and_length(runtime, name, int8):
    (path, open_file), network = runtime, network_of(name)
    export(network, path, int8=int8, dropout=False)
    run = open_file(path)
    for count, steps in [(5, 64), (1, 7), (2, 131)]:
        windows = windows_of(count, steps)
        expected, _ = ours(network, windows, 0)
        assert count < 5 or np.ptp(expected, axis=0).max() > 0.1, "the test needs windows that differ"
        # A float file does not round as we do, and in a short window that does not average out.
        tolerance = 0.02 if int8 else 0.04
        np.testing.assert_allclose(run({"windows": windows})["probabilities"], expected, atol=tolerance)


@each_network
@each_precision
def test_masks_give_our_mean_and_variance(runtime, name, int8):
    (path, open_file), network, windows = runtime, network_of(name), windows_of(2, 11)
    export(network, path, int8=int8)
    found = open_file(path)(graph_inputs(network, windows, passes=4000))
    mean, variance = ours(network, windows, 20000)
    assert variance.max() > 0.005
    np.testing.assert_allclose(found["probabilities"], mean, atol=0.03)
    np.testing.assert_allclose(found["variance"], variance, rtol=0.15, atol=0.002)


@each_precision
def test_a_call_leaves_no_lstm_state_for_the_next(runtime, int8):
    (path, open_file), network = runtime, network_of("skill")
    export(network, path, int8=int8)
    run, inputs = open_file(path), graph_inputs(network, windows_of(2, 3), passes=2)
    np.testing.assert_array_equal(run(inputs)["probabilities"], run(inputs)["probabilities"])


@each_precision
def test_values_beyond_the_input_grid_are_clamped_as_we_clamp_them(runtime, int8):
    (path, open_file), network = runtime, network_of("unusual")
    windows = windows_of(3, 40)
    windows[:, ::9, 0] = 1000
    export(network, path, int8=int8, dropout=False)
    found = open_file(path)({"windows": windows})["probabilities"]
    np.testing.assert_allclose(found, ours(network, windows, 0)[0], atol=0.02)


@each_network
@each_precision
def test_onnx_files_are_valid_and_use_only_standard_operators(tmp_path, name, int8):
    export(network_of(name), tmp_path / "model.onnx", int8=int8)
    model = onnx.load(tmp_path / "model.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert {node.domain for node in model.graph.node} == {""}


@pytest.mark.parametrize("name", ["cut", "skill"])
@pytest.mark.parametrize("suffix", [".onnx", ".tflite"])
def test_int8_files_are_under_half_the_size(request, tmp_path, name, suffix):
    if suffix == ".tflite":
        request.getfixturevalue("litert")
    small, large = tmp_path / f"int8{suffix}", tmp_path / f"float{suffix}"
    export(network_of(name), small, int8=True)
    export(network_of(name), large)
    assert small.stat().st_size < large.stat().st_size / 2


def test_the_seed_decides_the_masks():
    network, windows = network_of("skill"), windows_of(1, 9)
    first, again, other = (graph_inputs(network, windows, seed=seed)["mask_1"] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_without_passes_there_are_no_masks():
    assert list(graph_inputs(network_of("skill"), windows_of(1, 9), passes=0)) == ["windows"]


def test_windows_with_other_channels_are_refused():
    with pytest.raises(surgsdk.Error, match=r"\(K, steps, 7\), not \(1, 7, 9\)"):
        graph_inputs(network_of("unusual"), windows_of(1, 9).transpose(0, 2, 1))


def test_dropout_before_an_lstm_is_refused_and_nothing_is_written(tmp_path):
    network = network_of("skill")
    network = replace(network, branches=(network.branches[0], (layers.Dropout(0.5), *network.branches[1])))
    with pytest.raises(surgsdk.Error, match="dropout before an LSTM"):
        export(network, tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("runtime", ["onnxruntime", "ai-edge-litert"], indirect=True)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 20), st.integers(1, 40), st.integers(1, 3), st.integers(1, 30), st.booleans())
def test_networks_of_any_size_match_us(runtime, channels, width, count, steps, int8):
    (path, open_file), random = runtime, np.random.default_rng(width)
    network = skill_network(random, channels, width)
    windows = random.standard_normal((count, steps, channels), np.float32)
    export(network, path, int8=int8, dropout=False)
    found = open_file(path)({"windows": windows})["probabilities"]
    np.testing.assert_allclose(found, ours(network, windows, 0)[0], atol=0.02)
