"""What is timed: the papers' networks with random weights, quantised as training quantises them."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from benchmarks.speed import CACHE, ROOT
from surgsdk.arrays import Float32
from surgsdk.model import codec, layers
from surgsdk.model.file import Model


@dataclass(frozen=True)
class Workload:
    name: str
    arch: str
    channels: int
    steps: int
    windows: int = 1
    passes: int = 0
    widths: tuple[int, ...] | None = None
    rate: float = 0.5

    def __str__(self) -> str:
        notes = [self.arch, f"{self.windows} x {self.steps} x {self.channels}"]
        notes += ["widths " + " ".join(map(str, self.widths))] if self.widths else []
        notes += [f"T = {self.passes}", f"p = {self.rate}"] if self.passes else []
        return ", ".join(notes)

    def inputs(self, count: int, seed: int = 0) -> list[Float32]:
        shape = (count, self.windows, self.steps, self.channels)
        return list(np.random.default_rng(seed).standard_normal(shape, np.float32))

    @cached_property
    def network(self) -> layers.Network:
        sources = [
            Path(__file__),
            ROOT / "surgsdk/model/layers.py",
            *sorted(ROOT.glob("training/neural/*.py")),
        ]
        design = repr((self.arch, self.channels, self.steps, self.widths, self.rate)).encode()
        key = hashlib.sha256(design + b"".join(source.read_bytes() for source in sources)).hexdigest()
        path = CACHE / f"{self.arch}-{key[:16]}.network"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            path.write_bytes(codec.encode(self._build()))
        return codec.decode(path.read_bytes(), layers.Network)

    def _build(self) -> layers.Network:
        import torch

        from surgsdk.training.neural.networks import FloatNetwork
        from surgsdk.training.neural.quantising import quantise

        torch.manual_seed(0)
        network = FloatNetwork(self.arch, self.channels, widths=self.widths).requires_grad_(False)
        for module in network.modules():
            if isinstance(module, torch.nn.Conv2d | torch.nn.Linear):
                torch.nn.init.kaiming_normal_(module.weight)  # keeps the outputs sensitive to the inputs
            elif isinstance(module, torch.nn.BatchNorm1d):
                module.momentum = 1.0
                module.bias.normal_(0, 0.2)
        [samples] = replace(self, windows=32).inputs(1, seed=1)
        network.train()(torch.from_numpy(samples))  # sets BatchNorm's statistics
        # Centred logits keep the probabilities away from 0 and 1, where a wrong result would not show.
        network.head[-1].linear.bias.sub_(network.eval()(torch.from_numpy(samples)).mean(0))
        return quantise(network, samples, self.rate)

    @cached_property
    def macs(self) -> int:
        """Multiply-accumulates of the direct method, with all before the first dropout counted once."""
        passes, total, head_repeats = max(self.passes, 1), 0, 1
        for chain in (*self.network.branches, self.network.head):
            repeats = head_repeats if chain is self.network.head else 1
            for layer in chain:
                match layer:
                    case layers.Dropout():
                        repeats = head_repeats = passes
                    case layers.Conv():
                        total += repeats * self.steps * layer.weight.size
                    case layers.BiLstm():
                        total += repeats * self.steps * (layer.input_weight.size + layer.hidden_weight.size)
                    case layers.Dense():
                        total += repeats * layer.weight.size
        return self.windows * total


@dataclass(frozen=True, kw_only=True)
class Trained(Workload):
    """A model of the default recipe, whose network takes one vector of measures."""

    model: Model

    @classmethod
    def of(cls, name: str, model: Model) -> Self:
        return cls(name, "default", model.network.channels, 1, passes=model.scoring.passes, model=model)

    @cached_property
    def network(self) -> layers.Network:
        return self.model.network


HEADLINE = {
    workload.name: workload
    for workload in (
        Workload("A1", "cut", 7, 64),
        Workload("A2", "cut", 7, 64, windows=16),
        Workload("A3", "cut", 7, 64, windows=16, passes=50),
        Workload("B1", "skill", 48, 120),
        Workload("B2", "skill", 48, 120, passes=50),
    )
}

SWEEP = {
    workload.name: workload
    for workload in (
        Workload("S1", "cut", 12, 64, widths=(16, 16, 32, 32)),
        Workload("S2", "cut", 9, 37, windows=3, widths=(10, 22, 50, 70)),
        Workload("S3", "cut", 28, 251, windows=2, passes=20, rate=0.25),
        Workload("S4", "cut", 7, 64, windows=4, widths=(32, 64, 128, 256)),
        Workload("S5", "cut", 3, 9),
        Workload("S6", "cut", 7, 64, windows=8, passes=500, rate=0.1),
        Workload("S7", "skill", 12, 31, passes=10, rate=0.2),
        Workload("S8", "skill", 25, 77, windows=3, widths=(40, 24, 20, 30)),
        Workload("S9", "skill", 25, 77, passes=33, widths=(40, 24, 20, 30), rate=0.75),
        Workload("S10", "skill", 48, 601, passes=50),
        Workload("S11", "skill", 60, 120, passes=50, widths=(128, 128, 128, 128)),
        Workload("S12", "skill", 48, 120, passes=2),
        Workload("S13", "skill", 48, 120, passes=200, rate=0.1),
        Workload("S14", "skill", 48, 120, windows=16),
    )
}
