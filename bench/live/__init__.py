"""Servers on this computer: the site's preview, and the board of a running game."""

from bench.live.previewing import preview

__all__ = ["preview"]
