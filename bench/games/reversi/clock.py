"""Times as records write them, and the stall rule."""

from __future__ import annotations

import time

STANDARD_MINUTES = 15
"""Reversi Bench's limit on one turn."""


def stamp(seconds: float | None = None) -> str:
    """ISO 8601 in UTC with milliseconds; now, by default."""
    whole, milliseconds = divmod(round((time.time() if seconds is None else seconds) * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(whole)) + f".{milliseconds:03d}Z"


def seconds_of(text: str) -> float:
    from datetime import UTC, datetime

    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
