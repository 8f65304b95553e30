"""surgsdk pick"""

import click

from surgsdk.batch.discovery import find_participants, find_recordings, with_targets
from surgsdk.cli.options import reading_options, target_option, wrong_call
from surgsdk.errors import needs_extra
from surgsdk.formats import ReadOptions
from surgsdk.output.rows import printable
from surgsdk.scoring.scorer import Scorer


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--count", "-n", required=True, type=click.IntRange(1), help="How many to pick.")
@click.option("--model", "-m", metavar="FILE.surgmodel", help="Judge the levels by its scores.")
@target_option
@reading_options
def command(paths: tuple[str, ...], count: int, model: str | None, reading: ReadOptions) -> None:
    """Choose which recordings to rate first, across people and levels of skill.

    PATH is files, folders or a label sheet, which also says whose each recording is. One path is printed on
    each line, the most useful first.
    """
    with wrong_call():
        scorer = Scorer.load(model) if model else None
        targets = dict(with_targets(find_recordings(paths), paths, reading.target))
        files = list(targets)
    with needs_extra("train"):
        from surgsdk.training.examples import read_all
        from surgsdk.training.picking import pick

    found = read_all(files, reading, True, list(targets.values()))
    names = [files[index] for index in found]
    participants = find_participants(paths)
    for index in pick(list(found.values()), count, [participants.get(name) for name in names], scorer):
        click.echo(printable(names[index]))
