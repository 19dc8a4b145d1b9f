"""Spread work on many files over the machine's cores."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_on_cores(work: Callable[[Item], Answer], items: Sequence[Item], per_worker: int) -> list[Answer]:
    """Answers in order. `per_worker` is the fewest items that repay starting a process."""
    workers = min(usable_cores(), len(items) // per_worker, 32)
    if workers < 2:
        return [work(item) for item in items]
    import multiprocessing
    import threading
    from concurrent.futures import ProcessPoolExecutor

    # Forking is far quicker than starting afresh, but is unsafe beside other threads.
    context = None if threading.active_count() == 1 else multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context) as pool:
        return list(pool.map(work, items, chunksize=max(1, min(per_worker, len(items) // (4 * workers)))))
