"""The float networks, their training, and their integer form."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import surgsdk
from surgsdk.model import codec, layers

torch = pytest.importorskip("torch")

from surgsdk.training.data.dataset import Dataset  # noqa: E402
from surgsdk.training.neural import FloatNetwork, fit, fitting, int8_shifts, modules, quantise, transfer  # noqa: E402
from surgsdk.training.neural.choosing import EpochChoices  # noqa: E402
from surgsdk.training.neural.descent import descend  # noqa: E402
from surgsdk.training.neural.folding import fold  # noqa: E402
from surgsdk.training.neural.networks import pad  # noqa: E402
from surgsdk.training.neural.schedule import SCHEDULES, TRANSFERS  # noqa: E402
from surgsdk.training.options import Options  # noqa: E402

pytestmark = pytest.mark.slow

ARCHS = ("cut", "skill")
SMALL = {"cut": (8, 8), "skill": (8, 8, 8, 8)}


def shaky_waves(people=10, each=8, steps=(16, 17), seed=0):
    """Slow waves, shakier for worse ratings."""
    random = np.random.default_rng(seed)
    ratings = np.tile([0.0, 1.0], people * each // 2)
    windows = []
    for rating in ratings:
        time = np.linspace(0, 3, random.integers(*steps))[:, None]
        shake = random.normal(0, 0.8 - 0.7 * rating, (len(time), 3))
        windows.append((np.sin(time + random.uniform(0, 6, 3)) + shake)[None].astype(np.float32))
    return Dataset(windows, ratings, np.repeat(np.arange(people), each).astype(str), np.ones(len(ratings)))


def scrambled(network):
    """With BatchNorm scales of both signs and one of zero, and logits that differ enough to show errors."""
    with torch.no_grad():
        for module in network.modules():
            if isinstance(module, torch.nn.BatchNorm1d):
                module.weight.normal_()[0] = 0
                module.bias.normal_(0, 0.3)
                module.running_mean.uniform_(0, 0.5)
                module.running_var.uniform_(0.1, 0.5)
            if isinstance(module, torch.nn.Linear):
                module.weight *= 5
    return network.eval()


@pytest.mark.parametrize(("arch", "channels", "count"), [("cut", 7, 99_606), ("skill", 48, 206_146)])
def test_the_default_networks_have_the_documented_sizes(arch, channels, count):
    assert sum(parameter.numel() for parameter in FloatNetwork(arch, channels).parameters()) == count


@pytest.mark.parametrize("arch", ARCHS)
@given(lengths=st.lists(st.integers(1, 12), min_size=2, max_size=4))
def test_padding_does_not_change_a_result(arch, lengths):
    torch.manual_seed(0)
    network = scrambled(FloatNetwork(arch, 3, widths=SMALL[arch]))
    windows = [torch.randn(length, 3).numpy() for length in lengths]
    alone = torch.cat([network(torch.tensor(window[None])) for window in windows])
    torch.testing.assert_close(network(*pad(windows)), alone, atol=1e-5, rtol=1e-4)


def test_batch_norm_does_not_learn_from_padding():
    conv = modules.Conv(2, 4, 3, batch_norm=True)
    x, real = pad([torch.randn(length, 2).numpy() for length in (3, 9)])
    np.testing.assert_allclose(conv(x, real)[real].mean(0).detach(), 0, atol=1e-5)


def test_the_bilstm_is_pytorchs_bidirectional_lstm():
    ours, theirs = modules.BiLstm(3, 5), torch.nn.LSTM(3, 5, batch_first=True, bidirectional=True)
    theirs.load_state_dict(dict(zip(theirs.state_dict(), ours.state_dict().values(), strict=True)))
    x = torch.randn(2, 7, 3)
    sequence, (last, _) = theirs(x)
    torch.testing.assert_close(ours(x, None), sequence)
    torch.testing.assert_close(modules.FinalStates()(sequence, None), torch.cat(list(last), 1))


def test_folding_batch_norm_is_exact_for_scales_of_any_sign():
    torch.manual_seed(1)
    conv, x = scrambled(modules.Conv(3, 12, 3, batch_norm=True)), torch.randn(2, 20, 3)
    assert conv.norm.weight.min() < 0 < conv.norm.weight.max()
    folded = fold(conv)
    linear = torch.conv1d(x.transpose(1, 2), folded.weight.transpose(1, 2), folded.bias, padding=1)
    torch.testing.assert_close(linear.transpose(1, 2).clamp(folded.low, folded.high), conv(x, None))


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("steps", [(1, 3), (20, 40)])
def test_the_integer_network_scores_new_windows_as_the_float_one_does(arch, steps):
    torch.manual_seed(0)
    network = scrambled(FloatNetwork(arch, 3, 4, (16, 16, 16, 16)))
    quantised = quantise(network, [windows[0] for windows in shaky_waves(steps=steps).windows])
    shifts = int8_shifts(network, quantised, shaky_waves(steps=steps, seed=1).windows)
    assert 0 < shifts.mean() < 0.05
    assert shifts.max() < 0.3


def test_wide_convolutions_get_the_narrow_operands_of_the_runtimes_fast_path():
    torch.manual_seed(0)
    network = FloatNetwork("cut", 3, widths=(32,))
    network.branches[0][1].conv.weight.data.uniform_(0.09, 0.1)
    first, second, _ = quantise(network, np.concatenate(shaky_waves().windows)).branches[0]
    before, middle, after = second.weight.astype(int).transpose(1, 0, 2)
    assert (abs(before + after) + abs(middle)).max() == layers.NARROW_LIMIT
    assert first.high.max() / first.output.step + first.output.zero == layers.NARROW_LIMIT


def test_the_skill_networks_products_can_be_added_in_fours():
    torch.manual_seed(0)
    quantised = quantise(
        FloatNetwork("skill", 3, widths=(16, 16, 16, 16)), np.concatenate(shaky_waves().windows)
    )
    (_, _, conv, *_), (_, lstm, *_) = quantised.branches
    for weight in (conv.weight, lstm.input_weight, lstm.hidden_weight):
        fours = weight.reshape(-1, 8)[:, layers.FOURS].astype(int)
        assert 120 < max(fours.clip(0).sum(2).max(), (-fours).clip(0).sum(2).max()) <= layers.FOURS_LIMIT


@pytest.mark.parametrize("arch", ARCHS)
def test_float_weights_survive_storage(arch):
    network, x = scrambled(FloatNetwork(arch, 3, 4, SMALL[arch])), torch.randn(2, 9, 3)
    assert torch.equal(FloatNetwork.from_bytes(network.to_bytes())(x), network(x))


@pytest.mark.parametrize("weights", [b"", b"\x80\x04not weights"])
def test_missing_weights_are_an_error(weights):
    with pytest.raises(surgsdk.Error, match="no float weights"):
        FloatNetwork.from_bytes(weights)


@pytest.mark.parametrize("arch", ARCHS)
def test_training_tells_held_out_people_apart(arch):
    data = shaky_waves(steps=(12, 20))
    fitted = fit(data, Options(arch, classes=2, epochs=40, widths=(12, 12, 12, 12)))
    held_out = ~np.isnan(fitted.unseen_scores)
    assert len(set(data.participants[held_out])) == 2
    assert not set(data.participants[held_out]) & set(data.participants[~held_out])
    assert np.mean((fitted.unseen_scores[held_out] > 5) == data.ratings[held_out]) > 0.85
    assert fitted.report["int8_shift"]["mean"] <= fitted.report["int8_shift"]["worst"] < 0.3
    assert {
        layer.rate
        for layer in fitted.network.head + sum(fitted.network.branches, ())
        if isinstance(layer, layers.Dropout)
    } == {0.5}


def test_the_paper_recipe_keeps_its_best_epoch_and_not_its_last():
    data = shaky_waves(people=5)
    # Whatever training learns is wrong for these, so the first epoch is the best.
    contrary = replace(data, ratings=1 - data.ratings)
    stored = []
    for epochs in (1, 12):
        torch.manual_seed(0)
        network = FloatNetwork("skill", 3, widths=SMALL["skill"])
        schedule = replace(SCHEDULES["paper", "skill"], epochs=epochs, batch=4)
        choices = EpochChoices(network, contrary, schedule)
        descend(network, data, schedule, Options(), (), choices.consider)
        assert choices.kept.epoch == 1
        stored.append(choices.kept.network.to_bytes())
    assert stored[0] == stored[1]


def test_the_ratings_that_choose_the_epoch_do_not_move_their_own_unseen_scores(monkeypatch):
    data = shaky_waves()
    monkeypatch.setattr(fitting, "_validation", lambda data, seed: np.isin(data.participants, ["0", "1"]))
    own = data.participants == "0"
    # This person outweighs the other, and so decides the epoch.
    data = replace(data, weights=np.where(own, 9.0, 1.0))
    contrary = replace(data, ratings=np.where(own, 1 - data.ratings, data.ratings))
    options = Options("skill", "paper", epochs=20, widths=SMALL["skill"])
    first, second = fit(data, options), fit(contrary, options)
    assert first.report["kept_epoch"] > second.report["kept_epoch"]
    assert np.isfinite(first.unseen_scores[own]).all()
    np.testing.assert_array_equal(first.unseen_scores[own], second.unseen_scores[own])


def test_the_ratings_that_choose_how_to_fine_tune_do_not_move_their_own_unseen_scores(monkeypatch):
    data, options = shaky_waves(people=3), Options("cut", classes=2, epochs=15, widths=(4, 4))
    still, firm = (replace(TRANSFERS[0], rate=rate) for rate in (0, 0.05))
    monkeypatch.setattr(fitting, "TRANSFERS", (still, firm))
    torch.manual_seed(0)
    model = SimpleNamespace(weights=FloatNetwork("cut", 3, 2, options.widths).to_bytes())
    own = data.participants == "0"
    contrary = replace(data, ratings=np.where(own, 1 - data.ratings, data.ratings))
    first, second = (transfer(model, each, options) for each in (data, contrary))
    assert [
        FloatNetwork.from_bytes(each.weights)
        .head[-1]
        .linear.weight.equal(FloatNetwork.from_bytes(model.weights).head[-1].linear.weight)
        for each in (first, second)
    ] == [False, True]
    assert np.isfinite(first.unseen_scores).all()
    np.testing.assert_array_equal(first.unseen_scores[own], second.unseen_scores[own])


def test_a_seed_repeats_exactly_and_leaves_the_callers_generator_alone():
    data, state = shaky_waves(people=3), torch.get_rng_state()
    first, again, other = (fit(data, Options("cut", epochs=1, widths=(4,), seed=seed)) for seed in (1, 1, 2))
    assert codec.encode(first.network) == codec.encode(again.network) != codec.encode(other.network)
    assert torch.equal(state, torch.get_rng_state())


def test_one_person_is_trained_on_and_gives_no_unseen_scores():
    fitted = fit(shaky_waves(people=1), Options("cut", "paper", epochs=1, widths=(4,)))
    assert np.isnan(fitted.unseen_scores).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (Options("skill", widths=(8, 8)), "four widths"),
        (Options("cut", widths=(0,)), "between 1 and"),
        (Options("cut", device="abacus"), "device 'abacus'"),
    ],
)
def test_impossible_options_name_the_cause(options, message):
    with pytest.raises(surgsdk.Error, match=message):
        fit(shaky_waves(people=2), options)
