"""Changes that keep a file's structure, and so get past its first parser."""

import json
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

ODD_VALUES = (
    *(None, True, False, [], {}, [[]], [None], {"": {}}),
    *(0, 1, -1, 2, 4, 6, 64, 255, 2**31, 2**32, 2**53, 2**63, 2**64, 10**400, -(10**400), 0.5, -0.0, 1e308),
    *("", " ", "\0", "\ud800", "é", "İ", "²", "a" * 300, "../x", "pass", "a1", "z9", "B", "W", "random", "bot"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-01-01T00:00:00", "2026-02-30T00:00:00Z"),
)


def mutate_json(data: bytes, dice: Random) -> bytes | None:
    """For one document or one on each line. None if it is neither."""
    try:
        try:
            documents = [json.loads(data)]
        except ValueError:
            documents = [json.loads(line) for line in data.splitlines()]
        for _ in range(dice.choice((1, 1, 1, 2, 4))):
            _change(documents, dice)
        return "".join(json.dumps(document) + "\n" for document in documents).encode()
    except (ValueError, IndexError, RecursionError):
        return None


def _change(documents: list[Any], dice: Random) -> None:
    # By a walk from the top, as a fair pick would spend nearly every change on the moves.
    parent: Any = documents
    key: Any = dice.choice((0, -1, dice.randrange(len(documents))))
    while isinstance(parent[key], dict | list) and parent[key] and dice.random() < 0.9:
        parent = parent[key]
        key = dice.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    value, kind = parent[key], dice.randrange(8)
    if kind == 0:
        del parent[key]
    elif kind == 1 and isinstance(parent, list):
        parent.insert(dice.randrange(len(parent)), _copy(value))
    elif kind == 2 and isinstance(value, int | float):
        parent[key] += dice.choice((-1, 1))
    elif kind == 3 and isinstance(value, list):
        del value[dice.randint(0, len(value)) :]
    elif kind in (2, 3, 4):
        others = list(_values(dice.choice(documents)))
        parent[key] = _copy(dice.choice([other for other in others if type(other) is type(value)] or others))
    else:
        parent[key] = _copy(dice.choice(ODD_VALUES))


def _copy(value: object) -> Any:
    return json.loads(json.dumps(value))


def _values(value: object) -> Iterator[object]:
    yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _values(inner)


def mutate_text(data: bytes, dice: Random, words: Sequence[str]) -> bytes:
    """Puts in a word of the format, perhaps many times over, or repeats or drops a stretch."""
    start = dice.randint(0, len(data))
    end = min(len(data), start + dice.choice((0, 0, 1, 2, 10, 100)))
    piece = dice.choice((dice.choice(words).encode(), dice.choice(words).encode(), data[start:end], b""))
    return data[:start] + piece * dice.choice((1, 1, 1, 1, 1, 2, 3, 300)) + data[end:]
