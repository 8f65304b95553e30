"""surgsdk train"""

import functools
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from surgsdk.cli.options import (
    Command,
    device_option,
    reading_options,
    scale_option,
    seed_option,
    stacked,
    target_option,
)
from surgsdk.errors import needs_extra
from surgsdk.formats import ReadOptions
from surgsdk.output.kinds import MODEL, check_output
from surgsdk.output.rows import printable

if TYPE_CHECKING:
    from surgsdk.model.file import Model
    from surgsdk.training.options import Options

_MOST_TASKS_NAMED = 12


def _widths(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    return tuple(map(click.IntRange(1, 1024), text.split(","))) if text else None


_TRAINING = {
    "arch": click.option(
        "--arch",
        type=click.Choice(["cut", "skill"]),
        help="One of the papers' networks. Without it, the auto recipe uses the model that scores best.",
    ),
    "recipe": click.option(
        "--recipe", type=click.Choice(["auto", "paper"]), default="auto", help="Ours, or as published."
    ),
    "classes": click.option("--classes", type=click.IntRange(2, 16), help="Grades to tell apart."),
    "epochs": click.option("--epochs", type=click.IntRange(1), help="For the papers' networks."),
    "widths": click.option(
        "--widths", callback=_widths, metavar="N,N,...", help="Of those networks' layers."
    ),
    "seed": seed_option,
    "device": device_option,
}


def training_options(command: Command) -> Command:
    """Adds the options of training, and passes them to the command as `options: Options`."""

    @functools.wraps(command)
    def with_options(*args: Any, **kwargs: Any) -> Any:
        from surgsdk.training.options import Options

        options = Options(**{name: kwargs.pop(name) for name in _TRAINING}, progress=True)
        if not options.network and (options.epochs or options.widths or options.device != "cpu"):
            click.echo(
                "Without --arch, the default recipe ignores --epochs, --widths and --device.", err=True
            )
        return command(*args, options=options, **kwargs)

    return stacked(*_TRAINING.values())(with_options)


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="LABELS")
@click.option("--demonstrations", is_flag=True, help="Learn from experts' recordings, with no ratings.")
@click.option("--output", "-o", required=True, metavar="FILE.surgmodel")
@scale_option
@training_options
@click.option(
    "--description", default="", help="What it scores and what it was trained on; kept in the model."
)
@click.option(
    "--strip", is_flag=True, help="Leave out what only finetune and adapt need, for a smaller file."
)
@target_option
@reading_options
def command(
    paths: tuple[str, ...],
    demonstrations: bool,
    output: str,
    scale: tuple[float, float] | None,
    options: Options,
    description: str,
    strip: bool,
    reading: ReadOptions,
) -> None:
    """Train a model on the rated recordings of a label sheet.

    With --demonstrations, give about ten recordings of experts in its place: files, folders or a sheet.
    """
    if demonstrations and scale:
        raise click.UsageError("Demonstrations have no ratings, so leave out --scale.")
    if not demonstrations and len(paths) > 1:
        raise click.UsageError("Give one label sheet, or --demonstrations and experts' recordings.")
    if demonstrations:
        model = _on_demonstrations(paths, output, options, reading)
    else:
        model = _on_ratings(paths[0], scale, output, options, reading)
    model = model.described(description or model.provenance.description)
    save(replace(model, weights=b"" if strip else model.weights), output)


def _on_ratings(
    labels: str, scale: tuple[float, float] | None, output: str, options: Options, reading: ReadOptions
) -> Model:
    from surgsdk.sheets import read_sheet

    sheet = read_sheet(labels, scale)
    check_output(output, MODEL, [labels, *(row.file for row in sheet.rows)])
    with needs_extra("train"):
        from surgsdk.training.examples import load_examples
        from surgsdk.training.train import train

        model = train(load_examples(sheet, reading, progress=True), options.for_classes(sheet.class_names))
    tasks = sorted({row.task for row in sheet.rows if row.task})
    return model.described(f"Trained on: {', '.join(tasks[:_MOST_TASKS_NAMED])}." if tasks else "")


def _on_demonstrations(paths: tuple[str, ...], output: str, options: Options, reading: ReadOptions) -> Model:
    from surgsdk.batch.discovery import find_recordings, with_targets

    files, targets = zip(*with_targets(find_recordings(paths), paths, reading.target), strict=True)
    check_output(output, MODEL, [*paths, *files])
    with needs_extra("train"):
        from surgsdk.training.demonstrations import train_on_demonstrations
        from surgsdk.training.examples import read_task

        return train_on_demonstrations(list(read_task(files, reading, True, targets).values()), options)


def save(model: Model, output: str) -> None:
    """Writes a model that was just trained, and says how that went."""
    from surgsdk.model.caveats import caveats
    from surgsdk.model.items import item_findings

    model.save(output)
    facts = model.provenance.facts
    lines = [f"Left out {reason}" for reason in model.left_out]
    if facts["participants"]:
        lines.append(f"Trained on {facts['recordings']} recordings of {facts['participants']} people.")
    if facts["unseen_error"] is not None:
        errors = (
            f"{facts['unseen_error']:.2f} points, where guessing the mean has {facts['guessing_error']:.2f}"
        )
        if model.provenance.arch:
            lines.append(f"Mean error in validation: {errors}. `surgsdk evaluate` tests it fairly.")
        else:
            lines.append(f"Mean error on people left out: {errors}.")
    if shift := facts.get("int8_shift"):
        lines.append(
            f"int8 moved the scores by {shift['mean']:.3f} on average and {shift['worst']:.3f} at worst."
        )
    for line in [*lines, *map(str, item_findings(model)), *caveats(model), f"Wrote {output}"]:
        click.echo(printable(line), err=True)
