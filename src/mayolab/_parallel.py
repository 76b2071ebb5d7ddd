"""Run independent tasks on the local cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from mayolab._errors import InputError, require_extra, shorten, whole_number

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

MAX_JOBS = 1024
_POOL_RESTARTS = 3
_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})")
# A quicker task costs less than sending it to another process.
_WORTH_SENDING_SECONDS = 0.01
_TASKS_PER_BATCH = 32
# Set in each local worker. A forked worker inherits the function, so it may hold what cannot be
# pickled, such as a signer's loaded library.
_worker_function: Callable[[Any], Any]


class WorkerError(OSError):
    """The workers or their scheduler were lost, and the tasks cannot be finished."""


def run_tasks(
    function: Callable[[_Task], _Result],
    tasks: Iterable[_Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    preload: Sequence[str] = (),
) -> Generator[tuple[int, _Result], None, None]:
    """Yield (index of the task, result) once for each task, as results arrive.

    `function` must be importable and its result must depend on the task alone, since the task of a
    worker that dies is run again. An exception in a task propagates. Closing the generator stops
    the work.

    `jobs` local processes are used (default: one per core; 1 runs the tasks in this process), or
    the Dask cluster at `scheduler`. `preload` names modules that are not thread-safe: each Dask
    worker imports them in its main thread, and must run one task at a time.
    """
    check_workers(jobs, scheduler)
    pending = dict(enumerate(tasks))
    if scheduler is not None:
        return _on_cluster(function, pending, scheduler, preload)
    jobs = min(_checked_jobs(jobs), len(pending))
    if jobs <= 1:
        return ((index, function(task)) for index, task in pending.items())
    return _on_local_cores(function, pending, jobs)


def parallel_map(
    function: Callable[[_Task], _Result],
    tasks: Iterable[_Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[_Result]:
    """Return the results of `run_tasks` in the order of the tasks.

    >>> parallel_map(abs, [-3, 1, -2], jobs=2)
    [3, 1, 2]
    """
    return list(in_order(run_tasks(function, tasks, jobs=jobs, scheduler=scheduler)))


def stream_map(
    function: Callable[[_Task], _Result], tasks: Iterable[_Task], jobs: int | None = 1
) -> Generator[_Result, None, None]:
    """Yield function(task) in order, holding one batch at a time. `jobs=None` is every core."""
    if jobs is not None and whole_number("jobs", jobs) < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    may_fork = jobs != 1 and sys.platform == "linux"
    remaining = iter(tasks)
    slow_in_a_row = 0
    for task in remaining:
        start = time.process_time()
        result = function(task)
        slow = time.process_time() - start >= _WORTH_SENDING_SECONDS
        yield result
        slow_in_a_row = slow_in_a_row + 1 if slow else 0
        # One slow task may only have been warming up.
        if may_fork and slow_in_a_row == 2:
            break
    while batch := list(islice(remaining, max(_TASKS_PER_BATCH, 2 * (jobs or 0)))):
        yield from in_order(run_tasks(function, batch, jobs=jobs))


def in_order(
    arrivals: Generator[tuple[int, _Result], None, None],
) -> Generator[_Result, None, None]:
    """Yield each result as soon as those of all earlier tasks have arrived."""
    waiting, next_index = {}, 0
    with closing(arrivals):
        for index, result in arrivals:
            waiting[index] = result
            while next_index in waiting:
                yield waiting.pop(next_index)
                next_index += 1


def check_workers(jobs: int | None, scheduler: str | None) -> None:
    """Refuse a bad choice of workers, without contacting any."""
    _checked_jobs(jobs)
    if scheduler is not None:
        if jobs is not None:
            raise InputError("give a number of jobs or a scheduler, not both")
        match = _ADDRESS.fullmatch(scheduler) if isinstance(scheduler, str) else None
        if match is None or not 0 < int(match[1]) < 2**16:
            raise InputError(
                f"a scheduler's address looks like tcp://HOST:PORT, not {shorten(scheduler)}"
            )
        require_extra("experiments", "a Dask cluster", "distributed")


def worker_count(jobs: int | None, scheduler: str | None) -> int:
    """How many tasks can run at once. For a cluster, this waits until it has a worker."""
    if scheduler is None:
        return _checked_jobs(jobs)
    with _connected(scheduler, ()) as client:
        return int(sum(client.nthreads().values()))


def _checked_jobs(jobs: int | None) -> int:
    if jobs is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    jobs = whole_number("jobs", jobs)
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    return jobs


def _on_local_cores(
    function: Callable[[_Task], _Result], pending: dict[int, _Task], jobs: int
) -> Generator[tuple[int, _Result], None, None]:
    failures_in_a_row = 0
    while pending:
        try:
            with closing(_in_one_pool(function, dict(pending), jobs)) as results:
                for index, result in results:
                    del pending[index]
                    failures_in_a_row = 0
                    yield index, result
        except BrokenProcessPool:
            failures_in_a_row += 1
            if failures_in_a_row > _POOL_RESTARTS:
                raise WorkerError(
                    "worker processes keep dying; if memory ran out, use fewer jobs"
                ) from None


def _in_one_pool(
    function: Callable[[_Task], _Result], tasks: dict[int, _Task], jobs: int
) -> Generator[tuple[int, _Result], None, None]:
    # Forked workers inherit what is imported, and need no __main__ guard in the user's script.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    worker_end, parent_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (function, worker_end, parent_end))
    running: dict[Future[_Result], int] = {}

    def finished() -> Iterable[tuple[int, _Result]]:
        done, _ = wait(running, return_when=FIRST_COMPLETED)
        # Results come before failures, so that none is lost to another task's exception.
        for future in sorted(done, key=lambda future: future.exception() is not None):
            yield running.pop(future), future.result()

    try:
        for index, task in tasks.items():
            running[pool.submit(_run_in_worker, task)] = index
            if len(running) >= 4 * jobs:
                yield from finished()
        while running:
            yield from finished()
    finally:
        if running:
            parent_end.send(None)
        pool.shutdown(cancel_futures=True)
        parent_end.close()
        worker_end.close()


def _start_worker(
    function: Callable[[Any], Any], worker_end: Connection, parent_end: Connection
) -> None:
    """Keep the function, and end this worker as soon as its parent writes to the pipe or dies."""
    global _worker_function
    _worker_function = function
    parent_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        worker_end.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run_in_worker(task: Any) -> Any:
    return _worker_function(task)


def _on_cluster(
    function: Callable[[_Task], _Result],
    tasks: dict[int, _Task],
    address: str,
    preload: Sequence[str],
) -> Generator[tuple[int, _Result], None, None]:
    from distributed import KilledWorker, as_completed
    from distributed.client import FutureCancelledError

    if not tasks:
        return
    with _connected(address, preload) as client:
        futures = client.map(function, list(tasks.values()), pure=False)
        indices = {future.key: index for future, index in zip(futures, tasks, strict=True)}
        try:
            for future in as_completed(futures, loop=client.loop):
                yield indices[future.key], future.result()
                # Otherwise the scheduler would compute it again if its worker were lost.
                future.release()
        except (KilledWorker, FutureCancelledError) as error:
            raise WorkerError(f"the cluster at {address} lost a task: {error}") from None


@contextmanager
def _connected(address: str, preload: Sequence[str]) -> Iterator[Any]:
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with _without_logged_tracebacks(), client:
        _prepare_workers(client, address, preload)
        yield client


@contextmanager
def _without_logged_tracebacks() -> Iterator[None]:
    """A client that loses its scheduler logs a traceback; the WorkerError says it in one line."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger("distributed.client")
    logger.addFilter(is_plain)
    try:
        yield
    finally:
        logger.removeFilter(is_plain)


def _prepare_workers(client: Any, address: str, preload: Sequence[str]) -> None:
    from distributed import WorkerPlugin

    with suppress(TimeoutError):
        client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
    threads = client.nthreads().values()
    if not threads:
        raise InputError(f"no worker joined the scheduler at {address} in {_WORKER_WAIT_SECONDS} s")
    if not preload:
        return
    if max(threads) > 1:
        raise InputError("this work is not thread-safe: start each Dask worker with --nthreads 1")

    # A plugin also reaches the workers that join later.
    class Preload(WorkerPlugin):  # type: ignore[misc]
        idempotent = True

        def setup(self, worker: object) -> None:
            for module in preload:
                import_module(module)

    try:
        client.register_plugin(Preload(), name="preload-" + "-".join(preload))
    except ImportError as error:
        raise InputError(f"a worker of {address} lacks a package: {error}") from None
