"""Working through many items, on every core or on a Dask cluster, with the results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

_LARGEST_CHUNK = 128
_CHUNKS_AHEAD = 4  # per worker: enough to hide one slow chunk, and all that is ever held in memory


def ordered_map[T, R](
    function: Callable[[T], R], items: Iterable[T], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[R]:
    """Like `map`, on `jobs` processes (one per core by default) or on the Dask cluster at `scheduler`.

    The function must be picklable. It is sent to each worker once, so it may carry a model or a data set.
    """
    items = iter(items)
    first = list(islice(items, jobs or os.process_cpu_count() or 1))
    items = chain(first, items)
    if scheduler is None and len(first) <= 1:
        return map(function, items)
    from surgsdk.batch import cluster, pool

    workers = cluster.workers(function, scheduler) if scheduler else pool.workers(function, len(first))
    results = _in_order(workers, items)
    # Workers start now, before the caller's progress bar has a thread that a fork would copy.
    return chain(list(islice(results, 1)), results)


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
