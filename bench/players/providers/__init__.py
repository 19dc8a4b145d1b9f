"""Models behind APIs: where they are, how each is spoken to, and what each call cost."""

from bench.players.providers.catalog import PROVIDERS, key_checks
from bench.players.providers.conversation import Conversation, Model, connect

__all__ = ["PROVIDERS", "Conversation", "Model", "connect", "key_checks"]
