"""The training loop."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from surgsdk.arrays import Float32, Float64
from surgsdk.errors import Error
from surgsdk.output.progress import track
from surgsdk.training.data.dataset import Dataset
from surgsdk.training.neural.networks import FloatNetwork, pad
from surgsdk.training.neural.schedule import Schedule
from surgsdk.training.options import Options

# In standard deviations of a channel.
_LARGEST_OFFSET = 0.2
_LARGEST_NOISE = 0.03


def descend(
    network: FloatNetwork,
    training: Dataset,
    schedule: Schedule,
    options: Options,
    frozen: Sequence[nn.Module],
    after_epoch: Callable[[int], None],
) -> None:
    """Trains the network in place, and leaves it on the CPU."""
    device = find_device(options.device)
    network.to(device)
    for layer in frozen:
        layer.requires_grad_(False)
    windows, labels, weights = _by_window(training, network.classes, schedule, device)
    batches = math.ceil(len(windows) / schedule.batch)
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.Adam(learned, schedule.rate, weight_decay=schedule.weight_decay, fused=True)
    with _denormals_flushed():
        for epoch in track(range(schedule.epochs), "Training", show=options.progress):
            network.train()
            for layer in frozen:
                layer.eval()
            for index, batch in enumerate(torch.randperm(len(windows)).tensor_split(batches)):
                if not schedule.published:
                    done = (epoch + (index + 0.5) / batches) / schedule.epochs
                    optimiser.param_groups[0]["lr"] = schedule.rate * min(10 * done, (1 - done) / 0.9)
                x, real = pad([windows[i] for i in batch.tolist()], device)
                with torch.autocast("cpu", enabled=_has_bfloat16(device)):
                    outputs = network(_dithered(x, real), real)
                optimiser.zero_grad()
                torch.autograd.backward(_losses(outputs.float(), labels[batch], weights[batch]).mean())
                optimiser.step()
            after_epoch(epoch + 1)
    network.cpu().eval()


def recording_losses(network: FloatNetwork, data: Dataset, schedule: Schedule) -> Float64:
    """Each summed over its windows, with dropout off."""
    windows, labels, weights = _by_window(data, network.classes, schedule, torch.device("cpu"))
    losses = _losses(network.infer(windows)[1].cpu(), labels, weights).numpy()
    owners = np.repeat(np.arange(len(data)), [len(windows) for windows in data.windows])
    return np.asarray(np.bincount(owners, losses), np.float64)


def _by_window(
    data: Dataset, classes: int, schedule: Schedule, device: torch.device
) -> tuple[list[Float32], Tensor, Tensor]:
    """Every window, its label as class probabilities, and its weight."""
    counts = [len(windows) for windows in data.windows]
    positions = data.ratings * (classes - 1)
    if schedule.published:
        positions = np.floor(positions + 0.5)
    # A rating between two classes is shared by them, so that the label's own score is the rating.
    labels = np.maximum(1 - np.abs(positions[:, None] - np.arange(classes)), 0)
    return (
        [window for windows in data.windows for window in windows],
        torch.tensor(np.repeat(labels, counts, axis=0), dtype=torch.float32, device=device),
        torch.tensor(np.repeat(data.weights, counts), dtype=torch.float32, device=device),
    )


def _dithered(x: Tensor, real: Tensor | None) -> Tensor:
    """With each channel slightly offset, and noise about as large as the runtime's rounding.

    Without them, a network can come to turn on the exact level of a channel that hardly varies.
    """
    noise = _LARGEST_OFFSET * torch.randn_like(x[:, :1]) + _LARGEST_NOISE * torch.randn_like(x)
    noise *= torch.rand(len(x), 1, 1, device=x.device)
    return x + (noise if real is None else noise * real[..., None])


def _losses(outputs: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    return functional.cross_entropy(outputs, labels, reduction="none") * weights


def find_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).add(1).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise Error(f"PyTorch cannot train on the device {name!r}: {cause}. Try --device cpu.") from error


def _has_bfloat16(device: torch.device) -> bool:
    """Mixed precision trains up to twice as fast on a CPU that has it, and far slower on others."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def _denormals_flushed() -> Iterator[None]:
    """A dead unit's weights decay into denormal numbers, on which a CPU is many times slower."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
