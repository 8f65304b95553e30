"""surgsdk evaluate"""

import json
import sys
import textwrap
from typing import TYPE_CHECKING, Any, Literal

import click

from surgsdk.cli.options import jobs_option, reading_options, scale_option, scheduler_option, target_option
from surgsdk.cli.train import training_options
from surgsdk.errors import needs_extra
from surgsdk.formats import ReadOptions
from surgsdk.output.kinds import PAGE, check_output
from surgsdk.output.rows import write_aligned
from surgsdk.sheets import read_sheet

if TYPE_CHECKING:
    from surgsdk.training.options import Options


@click.command("evaluate")
@click.argument("labels", type=click.Path(exists=True, dir_okay=False))
@scale_option
@click.option(
    "--by",
    type=click.Choice(["participant", "session"]),
    default="participant",
    help="What to hold out. Sessions give optimistic figures, as the model has seen the people.",
)
@click.option("--folds", type=click.IntRange(2), metavar="N", help="[default: 8, or one per participant]")
@click.option(
    "--compare-paper",
    is_flag=True,
    help="Add the cutting paper's table: logistic regression, KNN, SVM and its CNN at 2, 3 and 6 classes.",
)
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
@click.option("--output", "-o", metavar="FILE.html", help="Also write a page with charts.")
@click.option("--description", default="", help="What the model scores and is trained on, for the page.")
@training_options
@jobs_option
@scheduler_option
@target_option
@reading_options
def command(
    labels: str,
    scale: tuple[float, float] | None,
    by: Literal["participant", "session"],
    folds: int | None,
    compare_paper: bool,
    form: str,
    output: str | None,
    description: str,
    options: Options,
    jobs: int | None,
    scheduler: str | None,
    reading: ReadOptions,
) -> None:
    """Measure accuracy on people left out of training, beside simpler ways to grade."""
    with needs_extra("train"):
        from surgsdk.training.evaluation import PAPER_CLASSES, evaluate
        from surgsdk.training.examples import load_examples
    if output:
        from surgsdk.reports.page import check_page_path

        check_page_path(output)
        check_output(output, PAGE, [labels])

    sheet = read_sheet(labels, scale)
    evaluation = evaluate(
        load_examples(sheet, reading, progress=True),
        options,
        by=by,
        folds=folds,
        compare=PAPER_CLASSES if compare_paper else (),
        sheet=sheet,
        description=description,
        jobs=jobs,
        scheduler=scheduler,
    )
    if form == "json":
        click.echo(json.dumps(evaluation.to_dict(), indent=2))
    else:
        _print_tables(evaluation.to_dict())
    if output:
        evaluation.save(output)
        click.echo(f"Wrote {output}", err=True)


def _print_tables(found: dict[str, Any]) -> None:
    click.echo(
        f"{found['recordings']} recordings by {found['participants']} participants, "
        f"in {found['folds']} folds by {found['by']}{' (optimistic)' if found['optimistic'] else ''}.\n"
        "Scores run from 0 to 10. In brackets: the 95% bootstrap range over participants."
    )
    names = found["class_names"]
    _print_table(
        ["Method", "MAE", "Spearman", f"Accuracy, {len(names)} classes"],
        [
            [
                m["label"],
                _ranged(m["mae"], ".2f"),
                _ranged(m["spearman"], ".2f"),
                _ranged(m["accuracy"], ".0%"),
            ]
            for m in found["methods"].values()
        ],
    )
    _print_table(
        ["90% intervals", "Coverage", "Width"],
        [
            [i["label"], _ranged(i["coverage"], ".0%"), _ranged(i["width"], ".1f")]
            for i in found["intervals"].values()
        ],
    )
    _print_table(
        ["Rated \\ scored", *names],
        [[name, *map(str, row)] for name, row in zip(names, found["confusion"], strict=True)],
    )
    if paper := found["paper"]:
        _print_table(
            ["Accuracy", *(f"{classes} classes" for classes in paper)],
            [
                [cells[0]["label"], *(_ranged(cell, ".0%") for cell in cells)]
                for cells in zip(*(row.values() for row in paper.values()), strict=True)
            ],
        )
    click.echo()
    for sentence in found["verdict"]:
        click.echo(textwrap.fill(sentence, 100, initial_indent="- ", subsequent_indent="  "))


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    click.echo()
    write_aligned(sys.stdout, header, rows)


def _ranged(estimate: dict[str, float | None], form: str) -> str:
    if estimate["value"] is None:
        return "-"
    return f"{estimate['value']:{form}} ({estimate['low']:{form}} to {estimate['high']:{form}})"
