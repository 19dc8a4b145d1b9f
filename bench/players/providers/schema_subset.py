"""Fit a JSON Schema to an API that takes only some keywords. The game still checks every answer."""

import json
from collections.abc import Collection

from bench.games.protocol import JsonObject


def narrowed(schema: JsonObject, keywords: Collection[str], closed: bool = False) -> JsonObject:
    """Other keywords move into the description. `closed` forbids properties that are not listed."""
    kept: JsonObject = {}
    others: JsonObject = {}
    for keyword, value in schema.items():
        if keyword == "properties":
            kept[keyword] = {name: narrowed(part, keywords, closed) for name, part in value.items()}
        elif keyword == "items":
            kept[keyword] = narrowed(value, keywords, closed)
        elif keyword in ("anyOf", "oneOf"):
            kept["anyOf"] = [narrowed(part, keywords, closed) for part in value]
        elif keyword == "const":
            kept["enum"] = [value]
        elif keyword in ("type", "description", "enum", "required", "additionalProperties") or keyword in keywords:
            kept[keyword] = value
        else:
            others[keyword] = value
    if closed and (kept.get("type") == "object" or "properties" in kept):
        kept |= {"properties": kept.get("properties", {}), "additionalProperties": False}
    if others:
        kept["description"] = f"{kept.get('description', '')} {json.dumps(others)}".strip()
    return kept
