"""What `adapt` and `finetune` share: both start from a model and a label sheet."""

from typing import TYPE_CHECKING

import click

from surgsdk.cli.options import device_option, seed_option, stacked
from surgsdk.formats import ReadOptions

if TYPE_CHECKING:
    from surgsdk.model.file import Model
    from surgsdk.training.examples import Example

retraining_options = stacked(
    click.option("--output", "-o", required=True, metavar="FILE.surgmodel"),
    click.option(
        "--scale",
        nargs=2,
        type=float,
        metavar="LOW HIGH",
        help="The sheet's worst and best possible rating.  [default: those that MODEL was trained with]",
    ),
    click.option("--epochs", type=click.IntRange(1), help="Of each retraining, for the papers' networks."),
    seed_option,
    device_option,
    click.option("--description", help="What the new model scores; kept in it."),
)


def load_rated(
    model_path: str, labels: str, scale: tuple[float, float] | None, reading: ReadOptions
) -> tuple[Model, list[Example]]:
    """The model and the sheet's examples, which are on the model's scale unless another is given."""
    from surgsdk.scoring.scorer import Scorer
    from surgsdk.sheets import read_sheet
    from surgsdk.training.examples import load_examples

    model = Scorer.load(model_path).model
    sheet = read_sheet(labels, scale or model.provenance.scale)
    if not scale and (used := sheet.scale):
        click.echo(f"Reading the ratings on the model's scale, {used[0]:g} to {used[1]:g}.", err=True)
    return model, load_examples(sheet, reading, progress=True)
