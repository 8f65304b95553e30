"""surgsdk report"""

import click

from surgsdk.cli.options import model_option, reading_options, target_option
from surgsdk.formats import ReadOptions, read
from surgsdk.output.kinds import PAGE, check_output
from surgsdk.output.rows import printable
from surgsdk.scoring.scorer import Scorer


@click.command("report")
@click.argument("path", type=click.Path(exists=True, dir_okay=False))
@click.option("--output", "-o", required=True, metavar="FILE.html", help="Where to write the page.")
@model_option
@click.option(
    "--pass-mark",
    type=click.FloatRange(0, 10),
    help="Say pass, fail, or undecided where the interval spans this score.",
)
@target_option
@reading_options
def command(path: str, output: str, model: str, pass_mark: float | None, reading: ReadOptions) -> None:
    """Show where one recording lost points, and what to improve."""
    from surgsdk.reports import report

    check_output(output, PAGE, [path, model])
    found = report(read(path, reading), Scorer.load(model), pass_mark=pass_mark)
    found.save(output)
    low, high = found.result.interval
    outcome = f": {found.outcome}" if found.outcome else ""
    click.echo(f"Score {found.result.score:.1f} (90% interval {low:.1f} to {high:.1f}){outcome}")
    for advice in found.advice:
        click.echo(printable(f"- {advice.title}. {advice.evidence}"))
    click.echo(f"Wrote {output}", err=True)
