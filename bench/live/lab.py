"""What a game adds to the served site. The commands pass it in, since nothing here may name a game."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus

from bench.games.showing import Equipment
from bench.live.watching import Watcher


@dataclass(frozen=True)
class Request:
    parts: Sequence[str]
    """Of the path, decoded. Each is a name that is safe below a folder."""
    query: Mapping[str, str]
    keyed: bool
    wants_page: bool
    """A browser asks, to show the answer."""


@dataclass(frozen=True)
class Reply:
    body: bytes
    content_type: str = "application/json; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK
    lasting: bool = False
    """A browser may keep it."""

    @classmethod
    def of(cls, value: object, status: HTTPStatus = HTTPStatus.OK) -> "Reply":
        return cls(json.dumps(value, separators=(",", ":")).encode(), status=status)


@dataclass(frozen=True)
class Readiness:
    name: str
    ok: bool
    detail: str
    fix: str | None = None


@dataclass(frozen=True)
class Lab:
    readiness: Callable[[], Sequence[Readiness]] = tuple
    presets: Callable[[], Mapping[str, Sequence[Equipment]]] = dict
    """The decks that come with each pool, by the pool's title."""
    answer: Callable[[Request, Watcher], Reply | None] = lambda request, watcher: None
    """None leaves the request to the site."""
    art_prefix: str | None = None
    """Where `answer` has each card's art."""
    origins: Sequence[str] = ()
    """Whose scripts may read what `answer` says."""
