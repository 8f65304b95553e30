"""surgsdk check"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

import click

from surgsdk.batch.discovery import discover
from surgsdk.batch.workers import ordered_map
from surgsdk.cli.options import jobs_option, reading_options, scale_option, target_option, wrong_call
from surgsdk.errors import Error
from surgsdk.formats.options import ReadOptions
from surgsdk.output.progress import track
from surgsdk.output.rows import printable, standard_output, write_json
from surgsdk.scoring.check import check
from surgsdk.scoring.scorer import Scorer
from surgsdk.sheets import Agreement, examine_sheet

Record = dict[str, Any]


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--model", metavar="MODEL", help="Also say whether this model would score each recording.")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table")
@scale_option
@jobs_option
@target_option
@reading_options
def command(
    paths: tuple[str, ...],
    model: str | None,
    form: str,
    scale: tuple[float, float] | None,
    jobs: int | None,
    reading: ReadOptions,
) -> None:
    """Describe recordings and label sheets, and list every problem with its remedy.

    The exit status is 0 when all can be used, 1 when some cannot, and 2 for a wrong call.
    """
    with wrong_call():
        scorer = Scorer.load(model) if model else None
        found = list(map(discover, paths))
    named = [file for files, _ in found for file in files]
    sheets = {file: _check_sheet(file, scale) for _, files in found for file in files}
    listed = [file for _, files in sheets.values() for file in files]
    recordings = {os.path.realpath(file): file for file in (*named, *listed) if file not in sheets}
    reports = ordered_map(partial(check, options=reading, scorer=scorer), recordings.values(), jobs)
    tally: Counter[str] = Counter()

    def records() -> Iterator[Record]:
        for source in (
            [record for record, _ in sheets.values()],
            map(asdict, track(reports, "Checking", len(recordings))),
        ):
            for record in source:
                status = "error" if record["problems"] else "warning" if record["warnings"] else "ok"
                tally[status] += 1
                yield record | {"status": status}

    output = standard_output()
    if form == "json":
        write_json(output, records())
    else:
        for record in records():
            output.write("".join(f"{printable(line)}\n" for line in _describe(record)))
        output.write(
            f"\nChecked {tally.total()}: {tally['ok']} fine, {tally['warning']} usable with warnings, "
            f"{tally['error']} with problems.\n"
        )
    sys.exit(int(tally["error"] > 0))


def _check_sheet(path: str, scale: tuple[float, float] | None) -> tuple[Record, list[str]]:
    """Its record, and the recordings that it names."""
    record: Record = {"file": path, "format": "label sheet"}
    try:
        sheet, problems = examine_sheet(path, scale, rated=None)
    except Error as error:
        return record | {"problems": [error.detail], "warnings": []}, []
    record |= {
        "recordings": len(sheet.rows),
        "participants": len({row.participant for row in sheet.rows} - {""}),
        "rated": sum(row.rating is not None for row in sheet.rows),
        "class_names": sheet.class_names,
        "agreement": sheet.agreement and sheet.agreement._asdict(),
        "problems": [problem.detail for problem in problems],
        "warnings": list(sheet.notes),
    }
    return record, [str(row.file) for row in sheet.rows]


def _describe(record: Record) -> Iterator[str]:
    yield f"{record['file']}: {record['format'] or 'cannot be read'}"
    if "recordings" in record:
        classes = f" as {' < '.join(record['class_names'])}" if record["class_names"] else ""
        yield (
            "  {recordings} recordings of {participants} participants, {rated} rated".format(**record)
            + classes
        )
        if record["agreement"]:
            yield f"  {Agreement(**record['agreement'])}"
    if record.get("tools"):
        tools = (name + " (position only)" * (name in record["without_rotation"]) for name in record["tools"])
        extras = f"; extras: {', '.join(record['extras'])}" if record["extras"] else ""
        yield f"  tools: {', '.join(tools)}{extras}"
        timing = (
            ", rate: {rate:.4g} Hz, duration: {duration:.2f} s".format(**record) if record["rate"] else ""
        )
        yield f"  frames: {record['frames']}{timing}, lost poses: {sum(record['lost'].values())}"
        yield "  units: {units}, times: {time_units}, axes: {axes}".format(**record)
    yield from (f"  problem: {text}" for text in record["problems"])
    yield from (f"  warning: {text}" for text in record["warnings"])
