"""Workers on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from surgsdk.errors import Error, needs_extra
from surgsdk.output.notes import tell

_WAIT = 20  # seconds


@contextmanager
def workers(function: Callable[[Any], Any], address: str) -> Iterator[tuple[Callable[..., Any], int]]:
    """Gives a call that starts work on a list of items and returns its future, and the number of workers."""
    with needs_extra("cluster"):
        import cloudpickle
        import distributed
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_WAIT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Error(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            tell(address, [f"has no workers yet. Waiting up to {_WAIT} s for one."])
        try:
            client.wait_for_workers(1, timeout=_WAIT)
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


def _apply(function: Callable[[Any], Any], chunk: list[Any]) -> list[Any]:
    return list(map(function, chunk))
