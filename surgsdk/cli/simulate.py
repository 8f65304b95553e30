"""surgsdk simulate"""

from collections.abc import Iterator
from pathlib import Path

import click

from surgsdk.errors import Error
from surgsdk.formats import write_csv
from surgsdk.output.progress import track
from surgsdk.output.replacing import replacing
from surgsdk.output.rows import write_csv as write_table


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--participants", type=click.IntRange(1), default=12)
@click.option("--sessions", type=click.IntRange(1), default=1)
@click.option("--cuts", type=click.IntRange(1), default=10, help="In each session.")
@click.option("--seed", type=click.IntRange(0), default=0)
def command(folder: Path, participants: int, sessions: int, cuts: int, seed: int) -> None:
    """Write simulated scalpel cuts, and a labels.csv of their rubric scores from 0 to 10, to a new folder.

    Over the sessions everyone improves, and the "coached" group faster than the "control" group.
    """
    from surgsdk.simulate import simulate_course

    if folder.exists() and any(folder.iterdir()):
        raise Error("is not empty. Give a new folder, so that no recording is overwritten.", folder)
    try:
        (folder / "recordings").mkdir(parents=True)
    except OSError as error:
        raise Error(f"cannot be made: {error.strerror}.", folder) from error

    def rows() -> Iterator[list[object]]:
        attempts = simulate_course(participants, sessions, cuts, seed)
        total = participants * sessions * cuts
        for number, (participant, group, session, cut) in enumerate(track(attempts, "Simulating", total)):
            name = f"recordings/{participant}_S{session}_{number % cuts + 1:02d}.csv"
            write_csv(cut.trajectory, folder / name)
            yield [name, participant, session, group, "simulated cut", round(cut.score, 2)]

    with replacing(folder / "labels.csv") as file:
        write_table(file, ["file", "participant", "session", "group", "task", "score"], rows())
    click.echo(f"Wrote {participants * sessions * cuts} simulated cuts and {folder / 'labels.csv'}", err=True)
