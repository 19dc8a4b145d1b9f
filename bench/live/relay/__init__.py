"""Games posted to Discord as they are played. See docs/relay.md."""

from bench.live.relay.following import Relay
from bench.live.relay.posts import Options
from bench.live.relay.webhook import VARIABLE, Address, TimeIsUp, Webhook

__all__ = ["VARIABLE", "Address", "Options", "Relay", "TimeIsUp", "Webhook"]
