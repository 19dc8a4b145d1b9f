"""Spread work on many files over the machine's cores."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def without_collector() -> Iterator[None]:
    """For making very many objects that all stay: searching them for garbage takes longer than making them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def map_on_cores(work: Callable[[Item], Answer], items: Sequence[Item], per_worker: int) -> Iterator[Iterator[Answer]]:
    """Answers in order, as they come. `per_worker` is the fewest items that repay starting a process."""
    workers = min(usable_cores(), len(items) // per_worker, 32)
    if workers < 2:
        yield map(work, items)
        return
    import multiprocessing
    import threading
    from concurrent.futures import ProcessPoolExecutor

    # Forking is far quicker than starting afresh, but is unsafe beside other threads.
    context = None if threading.active_count() == 1 else multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker)
    try:
        yield pool.map(work, items, chunksize=max(1, min(per_worker, len(items) // (4 * workers))))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    gc.freeze()  # Or the collector would touch, and so copy, all the memory that a fork shares.
    gc.enable()
