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
@click.option("--attempts", "--cuts", type=click.IntRange(1), default=10, help="In each session.")
@click.option(
    "--task",
    type=click.Choice(["cut", "incision", "rings"]),
    default="cut",
    help="A straight scalpel cut, one along a planned line, or a needle passed through rings by two hands.",
)
@click.option("--seed", type=click.IntRange(0), default=0)
def command(folder: Path, participants: int, sessions: int, attempts: int, task: str, seed: int) -> None:
    """Write simulated recordings, and a labels.csv of their rubric scores from 0 to 10, to a new folder.

    Over the sessions everyone improves, and the "coached" group faster than the "control" group.
    """
    from surgsdk.simulate import Cut, Procedure, simulate_course, simulate_incisions, simulate_procedures

    if folder.exists() and any(folder.iterdir()):
        raise Error("is not empty. Give a new folder, so that no recording is overwritten.", folder)
    try:
        (folder / "recordings").mkdir(parents=True)
    except OSError as error:
        raise Error(f"cannot be made: {error.strerror}.", folder) from error

    simulate = (
        simulate_procedures if task == "rings" else simulate_course if task == "cut" else simulate_incisions
    )
    noun = "procedure" if task == "rings" else task
    total = participants * sessions * attempts

    def rows() -> Iterator[list[object]]:
        course: Iterator[tuple[str, str, int, Cut | Procedure]] = simulate(
            participants, sessions, attempts, seed
        )
        for number, (participant, group, session, attempt) in enumerate(track(course, "Simulating", total)):
            name = f"recordings/{participant}_S{session}_{number % attempts + 1:02d}.csv"
            write_csv(attempt.trajectory, folder / name)
            yield [name, participant, session, group, f"simulated {noun}", round(attempt.score, 2)]

    with replacing(folder / "labels.csv") as file:
        write_table(file, ["file", "participant", "session", "group", "task", "score"], rows())
    click.echo(f"Wrote {total} simulated {noun}s and {folder / 'labels.csv'}", err=True)
