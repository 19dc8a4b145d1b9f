"""Ctrl-C must fall between two changes to a record, never inside one."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def pause_on_any_stop() -> None:
    """A job that is cancelled, or whose terminal closes, then pauses its game as Ctrl-C does."""
    for stop in _STOPS:
        if signal.getsignal(stop) == signal.SIG_DFL:  # Under nohup, a hangup stays ignored.
            signal.signal(stop, signal.default_int_handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and its like until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = [signal.signal(stop, lambda number, _: held.append(number)) for stop in _STOPS]
    try:
        yield
    finally:
        for stop, handler in zip(_STOPS, handlers, strict=True):
            signal.signal(stop, handler)
        if held:
            signal.raise_signal(held[0])
