"""Perform jobs in this process, in several, or on a Dask cluster. Outcomes come as they are ready."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice

from tlinker.errors import TlinkerError
from tlinker.pipeline.tasks import Job, Outcome, Task, perform

log = logging.getLogger(__name__)

Outcomes = Generator[Outcome, None, None]
Workers = Callable[[Task, Iterable[Job]], Outcomes]

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
# Only so many jobs wait at a time, so that memory does not grow with the run.
_WAITING_PER_WORKER = 3
_WAITING_ON_A_CLUSTER = 1000
_CONNECT_SECONDS = 15


def in_this_process(task: Task, jobs: Iterable[Job]) -> Outcomes:
    return (perform(task, job) for job in jobs)


def in_processes(count: int, task: Task, jobs: Iterable[Job]) -> Outcomes:
    """When a worker dies, the jobs that were under way are tried again singly, so that only a killer fails."""
    remaining = iter(jobs)
    suspects: deque[Job] = deque()
    while True:
        with _pool(count) as pool:
            running: dict[Future[Outcome], Job] = {}
            try:
                while suspects:
                    yield pool.submit(perform, task, suspects[0]).result()
                    suspects.popleft()
                while True:
                    for job in islice(remaining, _WAITING_PER_WORKER * count - len(running)):
                        running[_submitted(pool, task, job)] = job
                    if not running:
                        return
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        yield future.result()
                        del running[future]
            except BrokenProcessPool:
                if suspects:
                    yield _killer(suspects.popleft())
                suspects.extend(running.values())


def on_cluster(address: str, task: Task, jobs: Iterable[Job]) -> Outcomes:
    """Workers read and write the files themselves. Dask gives a dead worker's jobs to the others."""
    from distributed import Client, KilledWorker, as_completed

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise TlinkerError(f"{address}: no Dask scheduler answers here ({error}). Check the address.") from error
    remaining = iter(jobs)
    with client:
        if not client.nthreads():
            log.warning("%s has no worker yet. Start one with: dask worker %s --nthreads 1", address, address)
        running: dict[object, Job] = {}
        finished = as_completed(loop=client.loop)
        while True:
            for job in islice(remaining, _WAITING_ON_A_CLUSTER - len(running)):
                future = client.submit(perform, task, job.absolute(), pure=False)
                running[future] = job
                finished.add(future)
            if not running:
                return
            future = next(finished)
            job = running.pop(future)
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = _killer(job)
            except TlinkerError:
                raise
            except Exception as error:
                message = (
                    f"{address}: the cluster failed ({error!r}). See that it is up and has this version of tlinker, "
                    "then go on with --resume."
                )
                outcome = Outcome(job, errors=[message], is_fatal=True)
            outcome.job = job
            yield outcome


def _submitted(pool: ProcessPoolExecutor, task: Task, job: Job) -> "Future[Outcome]":
    try:
        return pool.submit(perform, task, job)
    except BrokenProcessPool as error:
        failed: Future[Outcome] = Future()
        failed.set_exception(error)
        return failed


def _killer(job: Job) -> Outcome:
    message = f"{job.source}: its worker died each time, perhaps for lack of memory. Use fewer workers, or split it."
    return Outcome(job, errors=[message])


@contextmanager
def _pool(count: int) -> Iterator[ProcessPoolExecutor]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    unset = [name for name in _THREAD_VARIABLES if name not in os.environ]
    # A library reads these when it is imported, so a worker has to inherit them.
    os.environ.update(dict.fromkeys(unset, os.environ.get("OMP_NUM_THREADS", str(max(1, cores // count)))))
    strangers = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_start_worker)
    try:
        yield pool
    finally:
        for worker in set(multiprocessing.active_children()) - strangers:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
        for name in unset:
            del os.environ[name]


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker does not outlive it."""

    def follow(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, args=[multiprocessing.parent_process()], daemon=True).start()
