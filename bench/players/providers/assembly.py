"""Put a reply together from events that may be nonsense, without losing the usage that they reported."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from bench.games.protocol import JsonObject
from bench.players.providers.wire import ProviderFailure, Reply

_T = TypeVar("_T")


class Draft(Protocol):
    spent: Reply | None
    """The model and usage reported so far."""

    def add(self, event: JsonObject) -> None: ...

    def finish(self) -> Reply: ...


def assemble(draft: Draft, events: Iterable[JsonObject]) -> Reply:
    try:
        for event in events:
            draft.add(event)
        return draft.finish()
    except ProviderFailure as failure:
        failure.partial = failure.partial or draft.spent
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        message = f"the reply is not in the API's format ({type(error).__name__})"
        raise ProviderFailure(message, retry=True, partial=draft.spent) from error


def expect(kind: type[_T], value: object) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value
