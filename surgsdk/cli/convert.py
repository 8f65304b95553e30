"""surgsdk convert"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from surgsdk.batch.discovery import find_recordings
from surgsdk.batch.workers import ordered_map
from surgsdk.cli.options import jobs_option, reading_options, target_option, wrong_call
from surgsdk.errors import Error
from surgsdk.formats import ReadOptions, examine, write_csv
from surgsdk.formats.finding import SUFFIX
from surgsdk.formats.native import is_written
from surgsdk.output.kinds import PROFILE, RECORDING, check_output
from surgsdk.output.progress import track
from surgsdk.output.rows import printable


class _Conversion(NamedTuple):
    messages: list[str]
    axes: str | None = None  # in which the file was written, if it was
    left_out: tuple[str, ...] = ()


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "--output", "-o", required=True, metavar="PATH", help="A .csv file for one recording, or a folder."
)
@click.option("--overwrite", is_flag=True, help="Also replace native CSV files that hold something else.")
@click.option("--save-profile", metavar="FILE.toml", help="Keep the reading options, for --profile.")
@jobs_option
@target_option
@reading_options
def command(
    paths: tuple[str, ...],
    output: str,
    overwrite: bool,
    save_profile: str | None,
    jobs: int | None,
    reading: ReadOptions,
) -> None:
    """Write recordings as native CSV: seconds, metres and, where theirs are known, OpenXR's axes.

    The exit status is 0 when all were written, 1 when some were not, and 2 for a wrong call.
    """
    with wrong_call():
        files = find_recordings(paths)
        pairs = _targets(files, Path(output))
        if save_profile:
            if any(Path(save_profile).resolve() == target.resolve() for _, target in pairs):
                raise Error(f"--save-profile {save_profile} is also where a recording goes.")
            profile = click.get_current_context().params["profile"]
            check_output(save_profile, PROFILE, [*files, *([profile] if profile else [])])
            reading.save(save_profile)
    written = unknown = 0
    left_out: dict[str, None] = {}
    outcomes = ordered_map(partial(_convert, reading, overwrite), pairs, jobs)
    for outcome in track(outcomes, "Converting", len(pairs)):
        written += outcome.axes is not None
        unknown += outcome.axes == "unknown"
        left_out |= dict.fromkeys(outcome.left_out)
        for message in outcome.messages:
            print(printable(message), file=sys.stderr)
    if left_out:
        note = f"Columns of text, counters and IDs were left out: {', '.join(left_out)}."
        click.echo(printable(note), err=True)
    advice = f" The axes of {unknown} are unknown and were kept; --axes declares them." if unknown else ""
    click.echo(f"Wrote {written} of {len(pairs)} to {output}.{advice}", err=True)
    sys.exit(int(written < len(pairs)))


def _targets(files: list[str], output: Path) -> list[tuple[str, Path]]:
    """Where each file goes. Under a folder, they keep their own subfolders."""
    if output.suffix.lower() == ".csv" and not output.is_dir():
        if len(files) != 1:
            raise Error(f"{len(files)} recordings need a folder as --output, not one file.")
        pairs = [(files[0], output)]
    elif SUFFIX.search(output.name) and not output.is_dir():
        raise Error("the output is CSV. Give a name that ends in .csv, or a folder.", output)
    else:
        sources = {Path(os.path.abspath(file)): file for file in files}  # noqa: PTH100
        # Where the output lies inside the input folder, it holds the results of an earlier run.
        sources = {
            path: file for path, file in sources.items() if output.resolve() not in path.parents
        } or sources
        top = os.path.commonpath([path.parent for path in sources] or [output])
        pairs = [
            (file, output / f"{SUFFIX.sub('', str(path.relative_to(top)))}.csv")
            for path, file in sources.items()
        ]
    taken = {os.path.realpath(file): "is an input" for file, _ in pairs}
    for file, target in pairs:
        if why := taken.get(real := os.path.realpath(target)):
            raise Error(
                f"{file} would be written to {target}, which {why}. Give another --output, or rename it."
            )
        taken[real] = f"is also where {file} goes"
        if os.path.exists(target):  # noqa: PTH110 - pathlib raises where a name is too long
            check_output(target, RECORDING)
    return pairs


def _convert(options: ReadOptions, overwrite: bool, pair: tuple[str, Path]) -> _Conversion:
    file, target = pair
    try:
        reading = examine(file, options).sound()
        trajectory = reading.trajectory
        problems, warnings = options.doubts(trajectory)
        # Our output looks like any recording, so only its content shows that replacing it loses nothing.
        if not overwrite and target.exists() and target.stat().st_size and not is_written(trajectory, target):
            problems.append(
                Error(
                    f"{target} already holds another recording, or another reading of this one. "
                    "Give another --output, or --overwrite.",
                    file,
                )
            )
        if not problems:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_csv(trajectory, target)
    except (Error, OSError) as error:
        return _Conversion([str(error)])
    messages = [*map(str, problems), *(f"{file}: {text}" for text in (*warnings, *trajectory.notes))]
    return _Conversion(messages) if problems else _Conversion(messages, trajectory.axes, reading.left_out)
