"""Writes that are whole or absent, and a lock that dies with its holder.

The `filelock` package would do the locking, but importing it takes longer than a whole referee call.
"""

from __future__ import annotations

import os
import sys

if sys.platform == "win32":
    import msvcrt
    import time
else:
    import fcntl


def _beside(path: str | os.PathLike[str], ending: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.{ending}")


class FileLock:
    """Excludes other processes and threads from `path`, whose folder must exist.

    With `wait=False`, entering raises `BlockingIOError` if the lock is taken.
    """

    def __init__(self, path: str | os.PathLike[str], wait: bool = True) -> None:
        self._name = _beside(path, "lock")
        self._wait = wait

    if sys.platform == "win32":

        def __enter__(self) -> None:
            self._fd = os.open(self._name, os.O_CREAT | os.O_RDWR, 0o666)
            while True:
                try:
                    return msvcrt.locking(self._fd, msvcrt.LK_NBLCK, 1)
                except PermissionError:
                    if not self._wait:
                        os.close(self._fd)
                        raise BlockingIOError(self._name) from None
                    time.sleep(0.005)

        def __exit__(self, *_: object) -> None:
            msvcrt.locking(self._fd, msvcrt.LK_UNLCK, 1)
            os.close(self._fd)

    else:

        def __enter__(self) -> None:
            while True:
                self._fd = os.open(self._name, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o666)
                try:
                    fcntl.flock(self._fd, fcntl.LOCK_EX | (0 if self._wait else fcntl.LOCK_NB))
                    # The last holder removes the file, so ours may no longer be the one that counts.
                    if os.path.samestat(os.fstat(self._fd), os.stat(self._name)):
                        return
                except FileNotFoundError:
                    pass
                except BaseException:
                    os.close(self._fd)
                    raise
                os.close(self._fd)

        def __exit__(self, *_: object) -> None:
            try:
                _remove(self._name)
            finally:
                os.close(self._fd)


def replace_file(path: str | os.PathLike[str], data: bytes, durable: bool = True) -> None:
    """Readers see the old content or the new. The caller holds the `FileLock` of `path`.

    A write survives `kill -9` either way; a `durable` one also survives a power cut.
    """
    scratch = _beside(path, "tmp")
    _remove(scratch)
    try:
        with open(scratch, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _rename(scratch, path)
    except BaseException as error:
        _remove(scratch)
        if isinstance(error, OSError):
            error.filename = os.fspath(path)
        raise
    if durable and sys.platform != "win32":
        folder = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def create_file(path: str | os.PathLike[str], data: bytes, durable: bool = True) -> None:
    """Write a new file and its folders. Raises `FileExistsError` rather than overwrite one."""
    make_parent(path)
    with FileLock(path):
        if os.path.lexists(path):
            raise FileExistsError(17, "File exists", os.fspath(path))
        replace_file(path, data, durable)


def write_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Write a derived file, over its earlier version if there is one."""
    make_parent(path)
    with FileLock(path):
        replace_file(path, data, durable=False)


def make_parent(path: str | os.PathLike[str]) -> None:
    folder = os.path.dirname(path) or "."
    try:
        os.makedirs(folder, exist_ok=True)
    except FileExistsError:
        raise NotADirectoryError(20, "Not a directory", folder) from None


def _rename(source: str, target: str | os.PathLike[str]) -> None:
    if sys.platform == "win32":
        # Windows refuses to replace a file for as long as a reader has it open.
        for _ in range(400):
            try:
                return os.replace(source, target)
            except PermissionError:
                time.sleep(0.005)
    return os.replace(source, target)


def _remove(path: str) -> None:
    try:  # noqa: SIM105 - contextlib is slow to import
        os.unlink(path)
    except FileNotFoundError:
        pass
