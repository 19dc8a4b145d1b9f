"""Failures of the rules core and of its data, which are no player's fault."""

from bench.errors import LadderError


class EngineFault(LadderError):
    """A Lua error, an endless script or a crash in the core. The duel ends with no winner."""


class NotInstalled(LadderError):
    """The core or a card pool is not on this machine. The message says how to get it."""
