"""Every failure that surgsdk raises."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from surgsdk import _runtime

if TYPE_CHECKING:
    from surgsdk.reasons import Reason

# Of these, pandas makes columns, so a list of results goes into a DataFrame with errors among them.
_with_fields = dataclass(init=False, repr=False, eq=False)


@_with_fields
class Error(Exception):
    """A failure. Its message is for people, and is made of these parts, which are for code.

    Attributes:
        cause: what is wrong and, where there is one, the remedy.
        source: the file that it concerns, or "".
        place: where in that file, such as "line 12", or "".
        option: the option of `surgsdk.read` that may mend it, such as "units", or None.
    """

    cause: str
    source: str
    place: str
    option: str | None

    def __init__(self, cause: str, source: object = "", place: str = "", option: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.source, self.place, self.option = cause, str(source), place, option

    def __str__(self) -> str:
        return f"{self.source}: {self.detail}" if self.source else self.detail

    def __replace__(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    @property
    def detail(self) -> str:
        """The message without the source, for a table that names the file already."""
        return f"{self.place}: {self.cause}" if self.place else self.cause

    def about(self, source: object) -> Self:
        """The same failure, of this file unless it names one already."""
        return self.__replace__(source=self.source or source)


@_with_fields
class Refused(Error):
    """A recording that was read, but cannot fairly be scored."""

    reason: Reason

    def __init__(self, cause: str, reason: str, **parts: Any) -> None:
        from surgsdk.reasons import Reason

        super().__init__(cause, **parts)
        self.reason = Reason(reason)
        self.args = cause, reason  # from which pickle makes it again


def listing(summary: str, errors: Sequence[Error]) -> Error:
    """One failure that lists several, a line each."""
    option = next((error.option for error in errors if error.option), None)
    return Error("\n  ".join([summary, *map(str, errors)]), option=option)


def from_status(status: int) -> Error:
    """The exception for one of the runtime's status codes."""
    message = _runtime.status_message(status)
    if _runtime.status_is_refusal(status):
        return Refused(message, _runtime.status_name(status))
    return Error(message)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports of an optional feature, so that a missing package says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Error(
            f"This needs {error.name}, which comes with surgsdk's {extra} extra. "
            f'In the surgsdk checkout, run: pip install ".[{extra}]"'
        ) from error
