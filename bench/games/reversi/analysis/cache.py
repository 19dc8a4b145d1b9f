"""Grades, kept in the user's cache by the moves they belong to. No record can supply one."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from bench.files.atomic import write_file
from bench.files.cache import cache_folder
from bench.games.reversi.analysis.grading import VERSION, MoveGrade, grade_moves


def cached_grades(squares: bytes) -> list[MoveGrade]:
    """`grade_moves`, remembered. A damaged entry or a cache that cannot be written only costs time."""
    grades = stored_grades(squares)
    if grades is None:
        grades = grade_moves(squares)
        key, body = _key(squares), json.dumps(grades, separators=(",", ":")).encode()
        with suppress(OSError):
            write_file(_file(key), _seal(key, body) + b"\n" + body)
    return grades


def stored_grades(squares: bytes) -> list[MoveGrade] | None:
    """None if the cache has no sound entry for these moves."""
    key = _key(squares)
    try:
        seal, _, body = _file(key).read_bytes().partition(b"\n")
        return list(map(MoveGrade._make, json.loads(body))) if seal == _seal(key, body) else None
    except (OSError, ValueError, TypeError):
        return None


def grade_many(games: Sequence[bytes], progress: Callable[[int, int], None] | None = None) -> list[list[MoveGrade]]:
    """`cached_grades` of each, on all cores. `progress` hears how many are done, and of how many."""
    from concurrent.futures import ThreadPoolExecutor

    # Threads are enough, as the engine releases the GIL.
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())
    distinct = list(dict.fromkeys(games))
    graded: dict[bytes, list[MoveGrade]] = {}
    try:
        for squares, grades in zip(distinct, pool.map(cached_grades, distinct), strict=True):
            graded[squares] = grades
            if progress:
                progress(len(graded), len(distinct))
    finally:
        pool.shutdown(cancel_futures=True)
    return [graded[squares] for squares in games]


def _key(squares: bytes) -> str:
    return hashlib.sha256(f"{VERSION} {MoveGrade._fields}\n".encode() + squares).hexdigest()


def _file(key: str) -> Path:
    return cache_folder().joinpath("reversi", "grades", key[:2], key[2:])


def _seal(key: str, body: bytes) -> bytes:
    """Shows damage that leaves valid JSON, and an entry under another game's name."""
    return hashlib.sha256(key.encode() + body).hexdigest().encode()
