"""Progress bars on standard error."""

import sys
from collections.abc import Iterable


def track[T](
    items: Iterable[T], description: str, total: int | None = None, show: bool = True
) -> Iterable[T]:
    """The items, with a bar where a person is watching."""
    if not (show and sys.stderr.isatty()):
        return items
    from rich import console, progress

    return progress.track(items, description, total, console=console.Console(stderr=True), transient=True)
