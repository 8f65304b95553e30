"""surgsdk report"""

import sys
from pathlib import Path

import click

from surgsdk.batch.discovery import discover
from surgsdk.cli.options import jobs_option, model_option, reading_options, target_option
from surgsdk.formats import ReadOptions, read
from surgsdk.output.kinds import PAGE, check_output
from surgsdk.output.rows import printable
from surgsdk.scoring.result import Result
from surgsdk.scoring.scorer import Scorer


def _names(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    names = {tool: words.strip() for tool, _, words in (pair.partition("=") for pair in pairs)}
    if not all(names.values()):
        raise click.BadParameter('it should look like psm1="Needle driver".')
    return names


@click.command("report")
@click.argument("path", type=click.Path(exists=True))
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="FILE.html",
    help="Where to write the page. For many recordings it lists their pages, and may be a folder.",
)
@model_option
@click.option(
    "--pass-mark",
    type=click.FloatRange(0, 10),
    help="Say pass, fail, or undecided where the interval spans this score.",
)
@click.option(
    "--name",
    "names",
    multiple=True,
    callback=_names,
    metavar="TOOL=WORDS",
    help="What the page calls this tool or extra channel. Repeatable.",
)
@jobs_option
@target_option
@reading_options
def command(
    path: str,
    output: str,
    model: str,
    pass_mark: float | None,
    names: dict[str, str],
    jobs: int | None,
    reading: ReadOptions,
) -> None:
    """Show where a recording lost points, and what to improve.

    PATH is a recording, or a folder or a sheet of them. The exit status is 1 if any gets no page.
    """
    from surgsdk.model.caveats import caveats
    from surgsdk.reports import report, report_many
    from surgsdk.reports.recording.index import index_of

    scorer = Scorer.load(model)
    for caveat in caveats(scorer.model):
        click.echo(caveat, err=True)
    if Path(path).is_dir() or discover(path)[1]:
        entries = report_many(
            path, scorer, output, pass_mark=pass_mark, names=names, reading=reading, jobs=jobs, progress=True
        )
        for entry in entries:
            verdict = (
                _verdict(entry.result, entry.outcome) if entry.result else f"Not scored: {entry.problem}"
            )
            click.echo(printable(f"{entry.name}: {verdict}"))
        click.echo(f"Wrote {index_of(output)}, and the pages that it lists", err=True)
        sys.exit(int(any(entry.problem for entry in entries)))

    check_output(output, PAGE, [path, model])
    found = report(read(path, reading), scorer, pass_mark=pass_mark, names=names)
    found.save(output)
    click.echo(_verdict(found.result, found.outcome))
    for advice in found.advice:
        click.echo(printable(f"- {advice.title}. {advice.evidence}"))
    for episode in found.episodes or ():
        click.echo(printable(f"{episode.mark}: {episode.title}. {episode.evidence}"))
    click.echo(f"Wrote {output}", err=True)


def _verdict(result: Result, outcome: str | None) -> str:
    from surgsdk.reports.page import interval_name

    low, high = result.interval
    score = f"Score {result.score:.1f} ({interval_name(result.calibrated).lower()} {low:.1f} to {high:.1f})"
    return f"{score}: {outcome}" if outcome else score
