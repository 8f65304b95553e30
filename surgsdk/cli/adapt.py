"""surgsdk adapt"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import replace
from pathlib import Path
from typing import Any

import click

from surgsdk.cli.options import reading_options, wrong_call
from surgsdk.cli.retraining import load_rated, retraining_options
from surgsdk.errors import Error, needs_extra
from surgsdk.formats import ReadOptions
from surgsdk.output.kinds import MODEL, ROUNDS, check_output
from surgsdk.output.rows import printable

_PAPER_ONLY = {"k": "--k", "alpha": "--alpha", "penalty": "--lambda", "rounds": "--rounds"}


@click.command()
@click.argument("model_path", metavar="MODEL")
@click.argument("source", metavar="SOURCE_LABELS")
@click.argument("target", nargs=-1, required=True, metavar="TARGET...")
@retraining_options
@click.option("--recipe", type=click.Choice(["auto", "paper"]), default="auto", help="Ours, or as published.")
@click.option(
    "--k", "-k", type=click.IntRange(1), help="Paper: recordings to take each round.  [default: 50]"
)
@click.option("--alpha", type=click.FloatRange(0, 1e6), help="Paper: a pseudo-label's weight.  [default: 1]")
@click.option(
    "--lambda", "penalty", type=click.FloatRange(0, 1), help="Paper: weight decay.  [default: 1e-8]"
)
@click.option("--rounds", type=click.IntRange(0), help="Paper: the most rounds; 0 only re-standardises.")
@click.option("--passes", "-T", type=click.IntRange(2, 65536), help="MC-dropout passes.  [default: 50]")
@click.option(
    "--dropout",
    "-p",
    type=click.FloatRange(0, 0.99, min_open=True),
    help="The rate in those passes.  [default: the model's, 0.5 in the papers' networks]",
)
@click.option("--log", metavar="FILE.csv", help="Each round's pseudo-labels.  [default: OUTPUT.rounds.csv]")
@click.option(
    "--source-profile",
    metavar="FILE.toml",
    help="Reading options for the source's recordings. The options below are for TARGET alone.",
)
@reading_options
def command(
    model_path: str,
    source: str,
    target: tuple[str, ...],
    output: str,
    scale: tuple[float, float] | None,
    description: str | None,
    log: str | None,
    source_profile: str | None,
    reading: ReadOptions,
    **choices: Any,
) -> None:
    """Adapt a model to another device or task, from unrated recordings.

    SOURCE_LABELS is the sheet that MODEL was trained on. TARGET is files, folders or a sheet, whose ratings
    are never read. After an interruption, the same command goes on from the last finished round.
    """
    given = {name: value for name, value in choices.items() if value is not None}
    if given["recipe"] != "paper" and (
        unused := [flag for name, flag in _PAPER_ONLY.items() if name in given]
    ):
        raise click.UsageError(f"{' and '.join(unused)} can only be used with --recipe paper.")
    if any(value != value for value in given.values()):  # NaN passes every test of range
        raise click.UsageError("nan is not a number.")
    log, checkpoint = log or f"{output}.rounds.csv", f"{output}.resume"
    inputs = [model_path, source, *target]
    if Path(log).resolve() in {Path(path).resolve() for path in (output, checkpoint, *inputs)}:
        raise click.UsageError(f"--log {log} would overwrite a file that this command needs.")
    for path, kind in ((output, MODEL), (checkpoint, MODEL), (log, ROUNDS)):
        check_output(path, kind, inputs)
    with wrong_call():
        source_reading = ReadOptions.of(source_profile)

    from surgsdk.batch.discovery import find_recordings

    with needs_extra("train"):
        from surgsdk.training import families
        from surgsdk.training.adaptation import Journal, Settings, adapt
        from surgsdk.training.examples import read_all
        from surgsdk.training.options import Options

    files = find_recordings(target)
    options = Options(**{name: given.pop(name, None) for name in ("recipe", "epochs", "seed", "device")})
    with _about_the_source():
        model, examples = load_rated(model_path, source, scale, source_reading)
        families.check(model, [example.trajectory for example in examples], options)
    recordings = list(read_all(files, reading, progress=True).values())
    journal = Journal(Path(log), Path(checkpoint), lambda line: click.echo(printable(line), err=True))
    model = adapt(model, examples, recordings, replace(options, progress=True), Settings(**given), journal)
    if description is not None:
        model = model.described(description)
    model.save(output)
    journal.finish()
    facts = model.provenance.facts["adapted"]
    journal.say(
        f"Adapted to {facts['recordings']} recordings, whose mean score is {facts['mean_score']:.1f}."
    )
    journal.say("With no ratings to calibrate on, its intervals are wide and marked as uncalibrated.")
    journal.say(f"Wrote {output} and {log}")


@contextmanager
def _about_the_source() -> Iterator[None]:
    """Advice to give a reading option would lead nowhere, since those are the target's."""
    try:
        yield
    except Error as error:
        if not error.option:
            raise
        raise replace(
            error,
            cause=f"{error.cause}\nThis is about the source, and adapt's reading options are for TARGET alone. Put the "
            'source\'s in a file, with lines such as units = "mm" or axes = "unity", and give --source-profile FILE.',
        ) from error
