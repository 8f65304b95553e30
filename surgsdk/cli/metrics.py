"""surgsdk metrics"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from surgsdk.batch.discovery import find_recordings, with_targets
from surgsdk.batch.workers import ordered_map
from surgsdk.cli.options import jobs_option, reading_options, target_option, wrong_call
from surgsdk.errors import Error
from surgsdk.formats import ReadOptions
from surgsdk.motion.metrics import METRICS, TARGET_METRICS
from surgsdk.output.rows import printable, write_aligned, write_csv, write_json
from surgsdk.scoring.metrics import metrics


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table")
@jobs_option
@target_option
@reading_options
def command(paths: tuple[str, ...], form: str, jobs: int | None, reading: ReadOptions) -> None:
    """Measure the classical metrics of each tool, in seconds, metres and radians."""
    with wrong_call():
        files = with_targets(find_recordings(paths), paths, reading.target)
    failures = 0

    def records() -> Iterator[dict[str, Any]]:
        nonlocal failures
        for (file, _), outcome in zip(
            files, ordered_map(partial(_measure, reading), files, jobs), strict=True
        ):
            if isinstance(outcome, str):
                failures += 1
                click.echo(printable(outcome), err=True)
                continue
            for tool, values in outcome.items():
                yield {"file": file, "tool": tool} | values

    # The target's columns are there only where a recording has one.
    rows = list(records())
    has_target = any("coverage" in row for row in rows)
    header = ["file", "tool", *METRICS, *(TARGET_METRICS if has_target else ())]
    rows = [dict.fromkeys(header) | row for row in rows]
    if form == "json":
        write_json(sys.stdout, rows)
    elif form == "csv":
        write_csv(sys.stdout, header, (record.values() for record in rows))
    else:
        write_aligned(sys.stdout, header, (list(map(_for_people, r.values())) for r in rows))
    sys.exit(1 if failures else 0)


def _measure(reading: ReadOptions, item: tuple[str, Path | None]) -> dict[str, dict[str, float]] | str:
    file, target = item
    try:
        return metrics(file, reading.aimed_at(target))
    except Error as error:
        return str(error)


def _for_people(cell: str | float | None) -> str:
    return f"{cell:.4g}" if isinstance(cell, float) else cell or ""
