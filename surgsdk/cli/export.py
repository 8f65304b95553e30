"""surgsdk export"""

from pathlib import Path

import click

from surgsdk.cli.options import wrong_call
from surgsdk.output.kinds import NETWORK, check_output
from surgsdk.scoring.scorer import Scorer


@click.command()
@click.argument("model")
@click.option(
    "--output", "-o", required=True, type=click.Path(path_type=Path), help="FILE.onnx or FILE.tflite."
)
@click.option("--int8/--float", help="Convolve in int8, as surgsdk does, or in floats.")
@click.option(
    "--dropout/--no-dropout", default=True, help="Take dropout masks as inputs, and give a variance."
)
def command(model: str, output: Path, int8: bool, dropout: bool) -> None:
    """Write MODEL's network as ONNX or TFLite.

    The file takes preprocessed windows, which Scorer.windows gives, and returns each one's class probabilities.
    """
    from surgsdk.training.export import export

    with wrong_call():
        check_output(output, NETWORK, [model])
        export(Scorer.load(model).model.network, output, int8=int8, dropout=dropout)
    click.echo(f"Wrote {output}.", err=True)
