"""python -m benchmarks.quantisation: how far int8 moves the papers' networks' scores of held-out people."""

from itertools import product

import click
import numpy as np

from benchmarks.rated import load, split
from surgsdk.model.provenance import Arch
from surgsdk.training.data.screening import screen_examples
from surgsdk.training.neural import FloatNetwork, int8_shifts
from surgsdk.training.options import Options
from surgsdk.training.train import train

FOLDS = {"tracing": 6, "soccer": 8}
ARCHS: tuple[Arch, ...] = ("cut", "skill")


@click.command(context_settings={"show_default": True})
@click.option("--folds", default=2, type=click.IntRange(1, 6), help="How many of each set's folds to run.")
def main(folds: int) -> None:
    """Trains with the paper recipes, and compares the runtime with PyTorch, both with dropout off."""
    for name, arch in product(FOLDS, ARCHS):
        examples, shifts = load(name), []
        for fold in range(folds):
            training, held_out = split(examples, fold, FOLDS[name])
            model = train(training, Options(arch, "paper", seed=fold))
            windows = screen_examples(model.inputs, held_out).dataset(model.inputs).windows
            shifts += list(int8_shifts(FloatNetwork.from_bytes(model.weights), model.network, windows))
        print(
            f"{name}, {arch}: mean {np.mean(shifts):.3f}, worst {max(shifts):.3f} of {len(shifts)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
