"""Options that several commands share."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

import click

from surgsdk.errors import Error
from surgsdk.formats.options import CHOICES, ReadOptions

Command = Callable[..., Any]

model_option = click.option(
    "--model",
    required=True,
    metavar="MODEL",
    help='A .surgmodel file, or a bundled model, "cut" or "incision". These were trained on simulated data.',
)
# Beside `reading_options`, which puts it among the others.
target_option = click.option(
    "--target",
    "target_file",
    metavar="FILE",
    help="The planned line: a table of x, y, z, normal_x, normal_y, normal_z. A sheet's target column comes first.",
)
scale_option = click.option(
    "--scale",
    nargs=2,
    type=float,
    metavar="LOW HIGH",
    help="The worst and the best possible rating, in that order. Class names need none.",
)
seed_option = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
device_option = click.option("--device", default="cpu", help="Where PyTorch trains, such as cuda.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: one per core]"
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, whose workers see the same files."
)


def stacked(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """One decorator for several, which --help lists in this order."""
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


@contextmanager
def wrong_call() -> Iterator[None]:
    """An Error in here is the fault of the command line, and gives the exit status 2."""
    try:
        yield
    except Error as error:
        raise click.UsageError(str(error)) from error


def _mapping(
    _context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, list[str]]:
    mapping: dict[str, list[str]] = {}
    for pair in pairs:
        name, _, own = pair.partition("=")
        if not (name and own):
            raise click.BadParameter(f"{pair!r} should look like time=clock or position=Xa,Ya,Za.")
        mapping.setdefault(name, []).extend(own.split(","))
    return mapping


def _choice(name: str, text: str) -> Callable[[Command], Command]:
    choices = click.Choice(CHOICES[name], case_sensitive=False)
    return click.option(f"--{name.replace('_', '-')}", type=choices, help=text)


_READING = (
    _choice("axes", "The recordings' axes, or as-is if they are those that the model was trained on."),
    _choice("units", "Of positions, where the file does not say."),
    _choice("time_units", "Of times, where the file does not say."),
    _choice("angle_units", "Of Euler angles, where the file does not say."),
    _choice("angles", "Euler angles' order, about the tool's own axes, or rotvec for a rotation vector."),
    _choice("quaternion_order", "Where the columns' names do not say."),
    click.option("--rate", type=float, metavar="HZ", help="Frames per second, for files without times."),
    click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_mapping,
        metavar="NAME=OWN",
        help="Which of the file's columns hold what, such as position=Xa,Ya,Za. Repeatable.",
    ),
    click.option(
        "--tool",
        "tools",
        multiple=True,
        metavar="[NEW=]NAME",
        help="Keep this tool, or rename it. Repeatable.",
    ),
    click.option("--relative-to", metavar="TOOL", help="Give poses in the frame of this tool."),
    click.option("--profile", metavar="FILE.toml", help="Take the reading options from this file."),
)


def reading_options(command: Command) -> Command:
    """Adds the options of `surgsdk.read`, and passes them to the command as `reading: ReadOptions`."""

    @functools.wraps(command)
    def with_reading(*args: Any, profile: str | None, **kwargs: Any) -> Any:
        given = {each.name: kwargs.pop(each.name) for each in fields(ReadOptions) if each.name != "target"}
        given["target"] = kwargs.pop("target_file", None)
        with wrong_call():
            reading = ReadOptions.of(profile, **given)
            if reading.target:
                from surgsdk.formats.targets import check_target_file

                check_target_file(reading.target)
        return command(*args, reading=reading, **kwargs)

    return stacked(*_READING)(with_reading)
