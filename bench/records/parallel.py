"""Spread work on many files over the machine's cores."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar, cast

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
    from concurrent.futures import ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if _may_fork() else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker)
    try:
        yield pool.map(work, items, chunksize=max(1, min(per_worker, len(items) // (4 * workers))))
    finally:
        pool.shutdown(cancel_futures=True)


def _may_fork() -> bool:
    """Forking is far quicker than starting afresh, but is unsafe beside other threads, and on macOS."""
    return sys.platform == "linux" and threading.active_count() == 1


def _start_worker() -> None:
    gc.freeze()  # Or the collector would touch, and so copy, all the memory that a fork shares.
    gc.enable()


_inherited: list[Callable[[int], object]] = []


def map_in_forks(work: Callable[[Item], Answer], items: Sequence[Item], per_worker: int) -> list[Answer]:
    """For work and items too large to send to another process. Where forking is unsafe, it uses one core."""
    if not _may_fork():
        return list(map(work, items))
    _inherited.append(lambda number: work(items[number]))
    try:
        with map_on_cores(_do_inherited, range(len(items)), per_worker) as answers:
            return cast(list[Answer], list(answers))
    finally:
        _inherited.pop()


def _do_inherited(number: int) -> object:
    return _inherited[-1](number)
