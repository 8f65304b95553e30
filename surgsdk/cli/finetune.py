"""surgsdk finetune"""

import click

from surgsdk.cli.options import reading_options, target_option
from surgsdk.cli.retraining import load_rated, retraining_options
from surgsdk.cli.train import save
from surgsdk.errors import needs_extra
from surgsdk.formats import ReadOptions
from surgsdk.output.kinds import MODEL, check_output


@click.command()
@click.argument("model_path", metavar="MODEL")
@click.argument("labels")
@retraining_options
@target_option
@reading_options
def command(
    model_path: str,
    labels: str,
    output: str,
    scale: tuple[float, float] | None,
    epochs: int | None,
    seed: int,
    device: str,
    description: str | None,
    reading: ReadOptions,
) -> None:
    """Retrain a model's last layers on a few rated recordings of a new task."""
    check_output(output, MODEL, [model_path, labels])
    with needs_extra("train"):
        from surgsdk.training.finetune import finetune
        from surgsdk.training.options import Options

    model, examples = load_rated(model_path, labels, scale, reading)
    model = finetune(model, examples, Options(epochs=epochs, seed=seed, device=device, progress=True))
    save(model.described(description or ""), output)
