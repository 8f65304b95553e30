"""Telling the user about a file that was read all the same."""

from collections.abc import Iterable

from surgsdk.output.rows import printable


def tell(source: str, notes: Iterable[str]) -> None:
    """Warns on the "surgsdk" logger, which prints to standard error unless the program says otherwise."""
    for note in notes:
        import logging  # most runs have no note, and start sooner without it

        logging.getLogger("surgsdk").warning("%s", printable(f"{source}: {note}"))
