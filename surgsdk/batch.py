"""Finding many recordings, and working through them on every core or on a Dask cluster."""

import io
import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from surgsdk.errors import Error, needs_extra
from surgsdk.files import PathLike, discard_unfinished, end_tidily_on
from surgsdk.formats.finding import expand
from surgsdk.formats.notes import tell

_ENOUGH_ALIKE = 20
_LARGEST_CHUNK = 128
_CHUNKS_AHEAD = 4  # per worker: enough to hide one slow chunk, and all that is ever held in memory
_CLUSTER_WAIT = 20  # seconds

# Starts work on a chunk of items, and returns a future of their results.
_Submit = Callable[[list[Any]], Any]


def find_recordings(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """The recordings that these files, folders, glob patterns and label sheets stand for, in a stable order.

    A file that does not exist is kept, so that it gets its own error and the rest go on.
    """
    given = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    found: list[str] = []
    for path in given:
        if (inside := expand(path)) is not None:
            recordings = list(_only_recordings(inside))
            if not recordings:
                raise Error(f"{path}: no recordings were found there.")
            found += recordings
        elif os.path.isfile(path) and not _is_native(path) and _is_sheet(path):  # noqa: PTH113
            from surgsdk.sheets import listed_files

            # The shell's *.csv names a sheet beside its own recordings.
            named = set(map(os.path.realpath, given))
            found += [str(file) for file in listed_files(path) if os.path.realpath(file) not in named]
        else:
            found.append(path)
    return found


def ordered_map[T, R](
    function: Callable[[T], R], items: Iterable[T], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[R]:
    """Like `map`, on `jobs` processes (one per core by default) or on the Dask cluster at `scheduler`.

    The function must be picklable. It is sent to each worker once, so it may carry a model or a data set.
    """
    items = iter(items)
    first = list(islice(items, jobs or _cores()))
    items = chain(first, items)
    if scheduler is None and len(first) <= 1:
        return map(function, items)
    workers = _cluster(function, scheduler) if scheduler else _processes(function, len(first))
    results = _in_order(workers, items)
    # Workers start now, before the caller's progress bar has a thread that a fork would copy.
    return chain(list(islice(results, 1)), results)


def _only_recordings(files: list[str]) -> Iterator[str]:
    """A file whose name differs from several recordings' only in its digits is one too, and need not be opened."""
    alike: Counter[bytes] = Counter()
    for file in files:
        kind = os.fsencode(file).translate(None, b"0123456789")
        if alike[kind] >= _ENOUGH_ALIKE or _is_native(file) or not (_is_result(file) or _is_sheet(file)):
            alike[kind] += 1
            yield file


def _is_native(path: str) -> bool:
    """The usual answer, reached without loading the sheet reader."""
    with suppress(OSError), io.FileIO(path) as file:
        return (start := file.read(256)).startswith((b"time,", b"# axes")) and b"pos_x" in start
    return False


def _is_result(path: str) -> bool:
    from surgsdk.outputs import is_result

    return is_result(path)


def _is_sheet(path: str) -> bool:
    from surgsdk.sheets import is_sheet

    return is_sheet(path)


def _in_order(workers: Any, items: Iterator[Any]) -> Iterator[Any]:
    with workers as (submit, count):
        ahead = count * _CHUNKS_AHEAD
        pending: deque[Any] = deque()
        sent = 0
        # Chunks grow with the job: a few slow items spread evenly, and many quick ones share a message.
        while chunk := list(islice(items, min(1 + sent // (2 * ahead), _LARGEST_CHUNK))):
            pending.append(submit(chunk))
            sent += len(chunk)
            if len(pending) > ahead:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _apply[T, R](function: Callable[[T], R], chunk: list[T]) -> list[R]:
    return [function(item) for item in chunk]


@contextmanager
def _processes(function: Callable[[Any], Any], count: int) -> Iterator[tuple[_Submit, int]]:
    import multiprocessing
    import threading
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    # A fork saves each worker the imports, but can deadlock on a copy of a lock that another thread holds.
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (function,))
    try:
        yield (lambda chunk: pool.submit(_work, chunk)), count
    except BrokenExecutor as error:
        raise Error("A worker process was killed, perhaps for lack of memory. Try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


_worker_function: Callable[[Any], Any]


def _start_worker(function: Callable[[Any], Any]) -> None:
    import multiprocessing
    import signal
    import threading

    global _worker_function
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and only the parent reports that
    end_tidily_on("SIGINT", "SIGTERM", "SIGHUP")

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            discard_unfinished()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _work(chunk: list[Any]) -> list[Any]:
    return _apply(_worker_function, chunk)


@contextmanager
def _cluster(function: Callable[[Any], Any], address: str) -> Iterator[tuple[_Submit, int]]:
    with needs_extra("cluster"):
        import cloudpickle
        import distributed
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CLUSTER_WAIT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Error(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            tell(address, [f"has no workers yet. Waiting up to {_CLUSTER_WAIT} s for one."])
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_WAIT)
        except TimeoutError as error:
            raise Error(f"The cluster has no workers. Start some with: dask worker {address}") from error
        # A task, unlike scattered data, is made again when the worker that held it dies.
        shared = client.submit(cloudpickle.loads, cloudpickle.dumps(function), pure=False)
        try:
            yield (
                lambda chunk: client.submit(partial(_apply, chunk=chunk), shared, pure=False),
                sum(client.nthreads().values()),
            )
        except (dask.KilledWorker, dask.CancelledError, OSError, ImportError, RuntimeError) as error:
            raise Error(
                f"The cluster at {address} could not finish the work. The scheduler and every worker need "
                f"this version of surgsdk. Dask says: {error}"
            ) from error
