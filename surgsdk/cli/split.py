"""surgsdk split"""

import sys
from pathlib import Path

import click

from surgsdk.cli.options import reading_options, target_option, wrong_call
from surgsdk.errors import Error
from surgsdk.formats import ReadOptions, write_csv
from surgsdk.formats.finding import SUFFIX
from surgsdk.formats.native import is_written
from surgsdk.output.rows import printable, write_aligned
from surgsdk.scoring.scorer import Scorer
from surgsdk.scoring.splitting import split


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", "-o", required=True, metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path)
)
@click.option("--model", help="Judge rests by this model's recordings, and leave out what is unlike them.")
@click.option("--by", metavar="COLUMN", help="The column that numbers the attempts, or is on during them.")
@click.option("--rest", type=float, metavar="SECONDS", help="The stillness that parts two attempts.")
@target_option
@reading_options
def command(
    path: Path, output: Path, model: str | None, by: str | None, rest: float | None, reading: ReadOptions
) -> None:
    """Cut a session's log into attempts, and write a native CSV for each.

    It goes by a column named attempt or trial; or else by contact with the target; or else by long rests.
    """
    with wrong_call():
        scorer = Scorer.load(model) if model else None
    attempts, left_out, method = split(path, scorer, by=by, rest=rest, reading=reading)
    stem, digits = SUFFIX.sub("", path.name), max(2, len(str(len(attempts))))
    files = [output / f"{stem}_{number:0{digits}d}.csv" for number in range(1, len(attempts) + 1)]
    surplus = output / f"{stem}_{len(attempts) + 1:0{digits}d}.csv"
    try:
        for file, attempt in zip([*files, surplus], [*attempts, None], strict=True):
            if file.exists() and (attempt is None or not is_written(attempt, file)):
                raise Error("already holds another recording. Give another --output, or delete it.", file)
        if attempts:
            output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"cannot be written to: {error.strerror}.", output) from error
    for file, attempt in zip(files, attempts, strict=True):
        write_csv(attempt, file)

    rows = [(each.time[0], each.time[-1], str(file)) for file, each in zip(files, attempts, strict=True)]
    rows += [(start, end, f"left out: {reason}") for start, end, reason in left_out]
    lines = ([f"{start:.2f}", f"{end:.2f}", text] for start, end, text in sorted(rows))
    write_aligned(sys.stdout, ["start", "end", "attempt"], lines)
    seconds = sum(end - start for start, end, _ in left_out)
    click.echo(printable(f"Attempts found {method}: {len(attempts)}. Left out: {seconds:.1f} s."), err=True)
    sys.exit(0 if attempts else 1)
