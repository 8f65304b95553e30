"""A pandas or Polars DataFrame in the place of a sheet's file."""

import os
from pathlib import Path
from typing import Any, Protocol

from surgsdk.errors import Error
from surgsdk.output.replacing import PathLike


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


type Source = PathLike | Frame


def place_of(sheet: Source) -> Path:
    """For messages, and for its folder: a DataFrame's files are relative to the working folder."""
    return Path(sheet) if isinstance(sheet, str | os.PathLike) else Path("DataFrame")


def title_of(sheet: Source) -> str:
    """With its folder, since most sheets are called labels.csv."""
    if isinstance(sheet, str | os.PathLike):
        return "/".join(Path(sheet).resolve().parts[1:][-2:])
    return "DataFrame"


def as_csv(frame: Any) -> str:
    """Saved as a user would save it, it is read by the rules of any other sheet."""
    if hasattr(frame, "to_csv") and hasattr(frame, "columns"):
        named = [name for name in frame.index.names if name is not None and name not in frame.columns]
        return str((frame.reset_index(named) if named else frame).to_csv(index=False, lineterminator="\n"))
    if hasattr(frame, "write_csv"):
        return str(frame.write_csv())
    raise Error(f"a sheet is a path or a DataFrame, not {type(frame).__name__}.")
