"""How long to wait for a provider, and how often to try."""

import math
import random
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

from bench.errors import UsageError
from bench.players.settings import Settings

LONGEST_WAIT = 600.0
"""A server that asks for more seconds than this pauses the game instead."""
_LONGEST_DELAY = 60.0
_RETRIES = 9
_FEWER_RETRIES = {"unreachable": 4, "timeout": 2}
"""A refused connection is mostly a server that was never started, and a call that timed out may have been billed."""


@dataclass(frozen=True)
class Patience:
    retries: int | None = None
    """None leaves it to the kind of failure."""
    first_delay: float = 0.5
    timeout: float = 1800.0

    @classmethod
    def from_settings(cls, settings: Settings) -> "Patience":
        retries = _number(settings, "LADDER_RETRIES", least=0)
        delay = _number(settings, "LADDER_RETRY_SECONDS", least=0)
        return cls(
            None if retries is None else int(retries),
            cls.first_delay if delay is None else delay,
            _number(settings, "LADDER_TIMEOUT", least=0.01) or cls.timeout,
        )

    def is_spent(self, failures: Counter[str]) -> bool:
        if self.retries is not None:
            return failures.total() > self.retries
        return failures.total() > _RETRIES or any(failures[kind] > most for kind, most in _FEWER_RETRIES.items())

    def delay(self, failures: int) -> float:
        doubled = self.first_delay * 2.0 ** min(failures - 1, 30)
        # The system's generator, so that seeded games that run side by side do not retry in step.
        return min(doubled, max(_LONGEST_DELAY, self.first_delay)) * random.SystemRandom().uniform(0.75, 1)


def asked_wait(headers: Mapping[str, str]) -> float:
    """The seconds that a response asks us to wait; 0 if it does not say."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(OverflowError, ValueError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return max(mktime_tz(date) - time.time(), 0)
    return 0


def _number(settings: Settings, name: str, least: float) -> float | None:
    if (text := settings.get(name)) is None:
        return None
    with suppress(ValueError):
        if least <= float(text) <= 1_000_000:
            return float(text)
    raise UsageError(f"{name} must be a number from {least} to 1000000; correct it or remove it")
