"""surgsdk study"""

import click

from surgsdk.cli.options import jobs_option, reading_options, target_option
from surgsdk.formats import ReadOptions
from surgsdk.output.kinds import PAGE, check_output, check_study_tables
from surgsdk.output.rows import printable
from surgsdk.scoring.scorer import Scorer


@click.command("study")
@click.argument("sheet", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="FILE.html",
    help="Where to write the page. The tables go into FILE_tables/, as CSV.",
)
@click.option(
    "--model",
    metavar="MODEL",
    help='A .surgmodel file, or "cut". Without one, the study is of economy of motion and classical metrics.',
)
@click.option(
    "--ideal",
    type=click.Path(exists=True, dir_okay=False),
    help="A recording of the ideal path, from which to measure translational and rotational RMSE.",
)
@click.option(
    "--sessions", metavar="A,B,...", help="The sessions in order, where their names do not give it."
)
@jobs_option
@target_option
@reading_options
def command(
    sheet: str,
    output: str,
    model: str | None,
    ideal: str | None,
    sessions: str | None,
    jobs: int | None,
    reading: ReadOptions,
) -> None:
    """Draw learning curves, and test whether people and groups improve.

    SHEET has the columns file and participant, and optionally session and group.
    """
    from surgsdk.reports import study
    from surgsdk.reports.page import check_page_path

    check_page_path(output)
    inputs = [sheet, *filter(None, [model, ideal])]
    check_output(output, PAGE, inputs)
    check_study_tables(output, inputs)
    order = [name.strip() for name in sessions.split(",")] if sessions else None
    scorer = None if model is None else Scorer.load(model)
    found = study(sheet, scorer, ideal=ideal, sessions=order, reading=reading, jobs=jobs, progress=True)
    folder = found.save(output)
    for caveat in found.caveats:
        click.echo(caveat, err=True)
    for finding in found.findings.values():
        click.echo(f"{finding.question}\n  {printable(finding.answer)}")
    if left_out := len(found.left_out):
        click.echo(
            f"Recordings left out: {left_out} of {len(found.tables['recordings'])}. The page says why."
        )
    click.echo(f"Wrote {output}, and its tables in {folder}", err=True)
