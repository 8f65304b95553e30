"""Workers on this machine, each in a process of its own."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from surgsdk.errors import Error
from surgsdk.output.replacing import discard_unfinished, end_tidily_on

_MOST_ON_WINDOWS = 61  # it cannot wait on more
_function: Callable[[Any], Any]


@contextmanager
def workers(function: Callable[[Any], Any], count: int) -> Iterator[tuple[Callable[..., Any], int]]:
    """Gives a call that starts work on a list of items and returns its future, and the number of workers."""
    count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    context = multiprocessing.get_context("fork" if can_fork() else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (function,))
    try:
        yield (lambda chunk: pool.submit(_work, chunk)), count
    except BrokenExecutor as error:
        raise Error("A worker process was killed, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def can_fork() -> bool:
    """A fork saves each worker the imports, but can deadlock on a copy of a lock that another thread holds."""
    if sys.platform != "linux" or threading.active_count() > 1 or "torch" in sys.modules:
        return False
    # Native threads count too, such as Polars'. NumPy's BLAS stops its own at a fork, so they go first.
    with suppress(OSError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        os.waitpid(os.fork() or os._exit(0), 0)
        names = [(task / "comm").read_text() for task in Path("/proc/self/task").iterdir()]
        # pandas loads PyArrow wherever it is installed, whose allocator has a thread that prepares for a fork.
        return sum(not name.startswith("jemalloc") for name in names) == 1
    return False


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and only the parent reports that
    end_tidily_on("SIGINT", "SIGTERM", "SIGHUP")
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        discard_unfinished()
        os._exit(1)


def _work(chunk: list[Any]) -> list[Any]:
    return list(map(_function, chunk))
