"""Starting or joining a cluster."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ..engine.crew import CORES
from ..experiment.kinds import Whole
from ..experiment.settings import read
from ..text import InputError

MOST_WORKERS = 256


def is_dask(data: Any) -> bool:
    return hasattr(data, "__dask_graph__") and data.__dask_graph__() is not None


@contextmanager
def client_for(workers: int | str | None, scheduler: str | None) -> Iterator[Any]:
    """With neither given: the client that is open already, or else a local cluster on all cores."""
    try:
        import distributed
    except ImportError:
        raise InputError("cluster.missing") from None
    if workers is not None and scheduler is not None:
        raise InputError("cluster.both")
    with ExitStack() as stack:
        client = None
        if scheduler is not None:
            try:
                client = stack.enter_context(
                    distributed.Client(scheduler, timeout=10, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise InputError(
                    "cluster.unreachable", address=scheduler, reason=str(error)
                ) from None
        elif workers is None:
            with suppress(ValueError):
                client = distributed.default_client()
        if client is None:
            local = distributed.LocalCluster(
                n_workers=CORES
                if workers is None
                else read("workers", workers, Whole(1, MOST_WORKERS)),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
            client = stack.enter_context(
                distributed.Client(stack.enter_context(local), set_as_default=False)
            )
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise InputError("cluster.no_workers") from None
        yield client
