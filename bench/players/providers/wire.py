"""What every provider's dialect has in common. A dialect is pure: it builds requests and reads replies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from bench.games.protocol import JsonObject, Tool
from bench.games.spending import Tokens


@dataclass(frozen=True)
class Target:
    provider: str
    model: str
    base_url: str
    """With no slash at the end."""
    key: str | None = field(repr=False)
    effort: str | None = None
    thinking: bool = True
    """False turns it off; True leaves it on, at `effort` or the model's own default."""


@dataclass(frozen=True)
class Brief:
    """What stays the same through one conversation."""

    system: str
    tools: Sequence[Tool] = ()
    """Offered, never forced."""
    schema: JsonObject | None = None
    """The reply's text must be JSON of this shape. It is never given together with tools."""
    max_output_tokens: int = 32_768


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: object
    """As sent: an object, or a string that may or may not be JSON."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    tool_calls: Sequence[ToolCall] = ()
    stop: Literal["done", "cut_off", "refusal", "malformed"] = "done"
    model: str | None = None
    tokens: Tokens = field(default_factory=lambda: Tokens(api_calls=1))
    raw_usage: JsonObject | None = None
    dollars: float | None = None
    """Only if the provider itself reports it."""
    turn: Sequence[JsonObject] = ()
    """The assistant's turn as the API wants it back, reasoning blocks and signatures included."""


@dataclass(frozen=True)
class Request:
    url: str
    headers: Mapping[str, str] = field(repr=False)
    body: JsonObject


class ProviderFailure(Exception):
    """No reply came, and the model is not to blame. `partial` has the usage, if any was reported."""

    def __init__(self, message: str, retry: bool, partial: Reply | None = None) -> None:
        super().__init__(message)
        self.retry = retry
        self.partial = partial


class Dialect(Protocol):
    """Made from a `Target`; making one raises `UsageError` for an effort, or no thinking, that the model lacks."""

    def user(self, text: str) -> Sequence[JsonObject]:
        """The history items that say this."""

    def tool_results(self, results: Sequence[tuple[ToolCall, str]]) -> Sequence[JsonObject]:
        """The history items that answer every tool call of the last reply."""

    def request(self, brief: Brief, history: Sequence[JsonObject]) -> Request: ...

    def read(self, events: Iterable[JsonObject]) -> Reply:
        """From a 200: each server-sent event's data, or the whole body as one if the server did not stream.

        The events just end if the connection drops. Raises `ProviderFailure` for that, and for an error inside.
        """

    def is_final(self, status: int, body: str) -> bool:
        """Whether this error, whose status is usually worth a retry, means that the account is empty."""
