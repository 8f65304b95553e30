"""Writing files so that a failure never damages one."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

from surgsdk.errors import Error

PathLike = str | os.PathLike[str]

_BLOCK = 1 << 20
_unfinished: set[Path] = set()
_tidy_signals: set[str] = set()


@contextmanager
def replacing(path: PathLike, mode: Literal["w", "wb"] = "w") -> Iterator[IO[Any]]:
    """Opens a new file that takes the place of `path` only once it is whole and on disk.

    Text is UTF-8. A .csv file that is not plain ASCII starts with the mark without which Excel garbles it.
    """
    check_writable(path)
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    text = mode == "w"
    _unfinished.add(partial)
    if _tidy_signals:
        _catch_signals()  # only now, so that a run that writes no file pays nothing
    try:
        try:
            with partial.open(mode, encoding="utf-8" if text else None, newline="" if text else None) as file:
                with suppress(OSError):  # a private file stays private, where the disk knows of such things
                    partial.chmod(target.stat().st_mode)
                yield file
                file.flush()
                if text and target.suffix.lower() == ".csv":
                    _mark_for_excel(partial)
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
            _unfinished.discard(partial)
    except OSError as error:
        raise Error(f"cannot be written: {error.strerror}. No existing file was changed.", path) from error


def _mark_for_excel(path: Path) -> None:
    with path.open("r+b") as file:
        if all(block.isascii() for block in iter(lambda: file.read(_BLOCK), b"")):
            return
        for start in reversed(range(0, file.seek(0, os.SEEK_END), _BLOCK)):
            file.seek(start)
            block = file.read(_BLOCK)
            file.seek(start + len(BOM_UTF8))
            file.write(block)
        file.seek(0)
        file.write(BOM_UTF8)


def discard_unfinished() -> None:
    """Removes what `replacing` has begun, for a process that is about to end without unwinding."""
    for partial in list(_unfinished):
        with suppress(OSError):
            partial.unlink()


def end_tidily_on(*names: str) -> None:
    """These signals still end the process, but leave no partial file. Only for a process that is ours."""
    _tidy_signals.update(names)


def _catch_signals() -> None:
    import signal

    def end(number: int, _frame: object) -> None:
        discard_unfinished()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for name in _tidy_signals:
        with suppress(AttributeError, ValueError):  # Windows lacks some, and only the main thread may ask
            if signal.getsignal(number := getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, end)


def check_writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Fails now, and not after the long work whose result goes there. Only an ordinary file is replaced."""
    folder = os.path.dirname(os.path.realpath(path))  # noqa: PTH120 - pathlib raises where a name is too long
    is_taken = os.path.exists(path)  # noqa: PTH110
    if is_taken and not Path(path).is_file():
        what = "a folder" if Path(path).is_dir() else "a device or a pipe"
        raise Error(f"cannot be written, since it is {what}. Give the name of an ordinary file.", path)
    if not (os.access(folder, os.W_OK) and Path(folder).is_dir()):
        raise Error("cannot be written. Give a file name in a folder that exists and is writable.", path)
    for other in inputs if is_taken else ():
        with suppress(OSError):
            if Path(path).samefile(other):
                raise Error("is one of the inputs, and would be overwritten. Give another name.", path)
