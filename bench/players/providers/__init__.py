"""Models behind APIs: where they are, how each is spoken to, and what each call cost."""

from bench.players.providers.catalog import PROVIDERS, key_checks
from bench.players.providers.conversation import Conversation, Model, Overflowed, connect

__all__ = ["PROVIDERS", "Conversation", "Model", "Overflowed", "connect", "key_checks"]
