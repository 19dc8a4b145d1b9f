"""Agent programs, which play blind through a `./referee` that is bound to their side."""

from bench.players.agents.player import agent_player

__all__ = ["agent_player"]
