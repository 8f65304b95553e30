"""surgsdk proficiency"""

from typing import IO

import click

from surgsdk.cli.options import jobs_option, model_option, reading_options, target_option, wrong_call
from surgsdk.formats import ReadOptions
from surgsdk.model.items import item_findings
from surgsdk.output.kinds import PAGE, check_output
from surgsdk.output.rows import printable, standard_output, write_aligned, write_csv, write_json
from surgsdk.proficiency import Assessment, assess
from surgsdk.scoring.level import check_pass_mark
from surgsdk.scoring.scorer import Scorer


@click.command("proficiency")
@click.argument("sheet", type=click.Path(exists=True, dir_okay=False))
@model_option
@click.option("--pass-mark", type=float, metavar="SCORE", help="From 0 to 10.")
@click.option(
    "--contrast",
    nargs=2,
    metavar="NOVICES EXPERTS",
    help="Find the pass mark from these two of the sheet's groups, by the contrasting-groups method.",
)
@click.option(
    "--last",
    type=click.IntRange(1),
    metavar="N",
    help="Count each person's last N attempts.  [default: all, or those since their scores changed]",
)
@click.option(
    "--sessions", metavar="A,B,...", help="The sessions in order, where their names do not give it."
)
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table")
@click.option(
    "--output",
    "-o",
    metavar="FILE.html",
    help="Also write a page for the class, and one for each trainee into FILE_trainees/.",
)
@jobs_option
@target_option
@reading_options
def command(
    sheet: str,
    model: str,
    pass_mark: float | None,
    contrast: tuple[str, str] | None,
    last: int | None,
    sessions: str | None,
    form: str,
    output: str | None,
    jobs: int | None,
    reading: ReadOptions,
) -> None:
    """Decide who is proficient, over each person's attempts.

    SHEET has the columns file and participant, and optionally session and group.
    """
    if (pass_mark is None) == (contrast is None):
        raise click.UsageError("Give either --pass-mark SCORE or --contrast NOVICES EXPERTS.")
    with wrong_call():
        check_pass_mark(pass_mark or 0)
        scorer = Scorer.load(model)
    if output:
        from surgsdk.reports import ClassReport
        from surgsdk.reports.page import check_page_path

        check_page_path(output)
        check_output(output, PAGE, [sheet, model])
    results = standard_output()
    found = assess(
        sheet,
        scorer,
        pass_mark=pass_mark,
        contrast=contrast,
        last=last,
        sessions=[name.strip() for name in sessions.split(",")] if sessions else None,
        reading=reading,
        jobs=jobs,
        progress=True,
    )
    _write(results, form, found)
    for line in _remarks(found):
        click.echo(printable(line), err=form != "table")
    for person in found.people:
        for attempt in person.attempts:
            if attempt.problem:
                click.echo(
                    printable(f"Left out {person.participant}'s {attempt.file}: {attempt.problem}"), err=True
                )
    if output:
        folder = ClassReport(**vars(found)).save(output)
        click.echo(f"Wrote {output}, and each trainee's page in {folder}", err=True)


def _write(file: IO[str], form: str, found: Assessment) -> None:
    records = found.records()
    if form == "json":
        return write_json(file, records)
    if form == "csv":
        return write_csv(file, list(records[0]), (record.values() for record in records))
    own_scale = ["rating"] if found.scorer.scale not in (None, (0, 10)) else []
    figures = ["score", "low", "high", *own_scale, *(f"item: {name}" for name in found.scorer.items)]
    rows = []
    for person, record in zip(found.people, records, strict=True):
        numbers = ("" if record[name] is None else f"{record[name]:5.2f}" for name in figures)
        outcome = ": ".join(filter(None, (record["outcome"], person.next_step(found.pass_mark))))
        doubt = " (interval not calibrated)" if record["calibrated"] is False else ""
        unscored = f", {record['unscored_attempts']} unscored" if record["unscored_attempts"] else ""
        rows.append([person.participant, person.which_count + unscored, *numbers, outcome + doubt])
    write_aligned(file, ["participant", "attempts", *figures, "outcome"], rows)
    file.write("\n")
    return None


def _remarks(found: Assessment) -> list[str]:
    mark = found.contrast.sentences if found.contrast else [f"The pass mark is {found.pass_mark:g}."]
    lost = [str(finding) for finding in item_findings(found.scorer.model) if not finding.predictable]
    return [*mark, found.rule, *lost, *found.caveats]
