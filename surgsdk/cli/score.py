"""surgsdk score"""

import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

import click

from surgsdk.batch.discovery import find_recordings, with_targets
from surgsdk.batch.outcome import outcome_of
from surgsdk.batch.workers import ordered_map
from surgsdk.cli.options import (
    jobs_option,
    model_option,
    reading_options,
    scheduler_option,
    target_option,
    wrong_call,
)
from surgsdk.formats.options import ReadOptions
from surgsdk.output.notes import tell
from surgsdk.output.progress import track
from surgsdk.output.replacing import replacing
from surgsdk.output.rows import standard_output, write_aligned, write_csv, write_json
from surgsdk.scoring.scorer import Scorer

Record = dict[str, Any]

_MEASURES = ("score", "low", "high")
_FIELDS = (
    "file",
    *_MEASURES,
    "status",
    "reason",
    "code",
    "calibrated",
    "entropy",
    "uncertainty",
    "notes",
    "rating",
)


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@model_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    help="[default: table, or as the name of --output says]",
)
@click.option("--output", "-o", metavar="FILE", help="Write the results here, once they are complete.")
@click.option("--passes", type=click.IntRange(0, 65536), help="Of MC-dropout.  [default: the model's]")
@click.option(
    "--seed", type=click.IntRange(0, 2**64 - 1), default=0, help="The same seed gives the same scores."
)
@jobs_option
@scheduler_option
@target_option
@reading_options
def command(
    paths: tuple[str, ...],
    model: str,
    form: str | None,
    output: str | None,
    passes: int | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    reading: ReadOptions,
) -> None:
    """Score recordings: files, folders, glob patterns or label sheets.

    The exit status is 0 when all were scored, 1 when some were not, and 2 for a wrong call.
    """
    with wrong_call():
        scorer = Scorer.load(model)
        files = find_recordings(_apart_from(output, paths) if output else paths)
        aimed = with_targets(files, paths, reading.target)
    files = [file for file, _ in aimed]
    gc.freeze()  # all that is loaded stays to the end, so neither the workers nor the exit need trace it
    # A cluster's workers have working folders of their own.
    work = partial(_score, scorer, reading, passes, seed, os.getcwd() if scheduler else "")  # noqa: PTH109
    unscored = 0

    def reported(records: Iterable[Record]) -> Iterator[Record]:
        nonlocal unscored
        for record in records:
            unscored += record["status"] != "ok"
            tell(record["file"], record["notes"])
            yield record

    records = track(ordered_map(work, aimed, jobs, scheduler), "Scoring", len(files), show=len(files) > 1)
    with replacing(output) if output else nullcontext(standard_output()) as file:
        _write(file, form or Path(output or "").suffix[1:].lower(), reported(records), files, scorer)
    if unscored:
        click.echo(
            f"{unscored} of {len(files)} could not be scored. `surgsdk check` lists every problem.", err=True
        )
        sys.exit(1)


def _score(
    scorer: Scorer,
    reading: ReadOptions,
    passes: int | None,
    seed: int,
    folder: str,
    item: tuple[str, Path | None],
) -> Record:
    file, target = item
    reading = reading.aimed_at((own := target or reading.target) and Path(folder, own))
    path = os.path.join(folder, file) if folder else file  # noqa: PTH118
    trajectory, result, error = outcome = outcome_of(scorer, path, reading, passes, seed)
    record: Record = dict.fromkeys(_FIELDS)
    record.update(file=file, status=outcome.status, notes=() if trajectory is None else trajectory.notes)
    if error:
        record.update(reason=error.detail, code=outcome.refusal)
    if result:
        record.update(zip(_MEASURES, (result.score, *result.interval), strict=True))
        record.update(calibrated=result.calibrated, entropy=result.entropy, uncertainty=result.uncertainty)
        record.update(rating=result.rating)
    items = outcome.items(scorer, passes, seed)
    return record | {f"item: {name}": items[name].rating if name in items else None for name in scorer.items}


def _write(file: IO[str], form: str, records: Iterable[Record], files: list[str], scorer: Scorer) -> None:
    items = [f"item: {name}" for name in scorer.items]
    if form == "json":
        write_json(file, records)
    elif form == "csv":
        write_csv(file, [*_FIELDS, *items], ((r | {"notes": " ".join(r["notes"])}).values() for r in records))
    else:
        figures = [*_MEASURES, *(["rating"] if scorer.scale not in (None, (0, 10)) else []), *items]
        widths = (max(map(len, ("file", *files))), *(max(len(name), 5) for name in figures), 0)
        write_aligned(file, ("file", *figures, "status"), map(partial(_for_people, figures), records), widths)


def _for_people(figures: list[str], record: Record) -> list[str]:
    status = "ok" if record["calibrated"] else "ok (interval not calibrated)"
    if record["status"] != "ok":
        status = f"{record['status']}: {record['reason']}"
    return [
        record["file"],
        *("" if record[name] is None else f"{record[name]:5.2f}" for name in figures),
        status,
    ]


def _apart_from(output: str, paths: tuple[str, ...]) -> list[str]:
    """The paths, less the earlier results, which the shell's *.csv names too."""
    from surgsdk.output.kinds import SCORES, check_output

    others = [path for path in paths if os.path.realpath(path) != os.path.realpath(output)]
    check_output(output, SCORES, inputs=others or paths)
    return others or list(paths)
