"""Frames that take long to replay are kept, so that a new title, template or output folder replays no duel."""

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, field, fields

from bench.games.protocol import JsonObject
from bench.records.checks import replays_quickly
from bench.records.digests import code_digest, file_digest
from bench.records.shelf import Shelf, key_of
from bench.site.entries import Entry


def with_kept_frames(entry: Entry, shelf: Shelf) -> Entry:
    if replays_quickly(entry.game) or entry.grades or not entry.verdict.digest:
        return entry
    return _KeptEntry(**{each.name: getattr(entry, each.name) for each in fields(entry) if each.init}, shelf=shelf)


@dataclass(frozen=True)
class _KeptEntry(Entry):
    shelf: Shelf = field(kw_only=True)

    def frames(self) -> JsonObject:
        key = key_of(code_digest(), self.game.name, str(self.verdict.digest))
        with suppress(KeyError, ValueError, zlib.error):
            return dict(json.loads(zlib.decompress(self.shelf.get([key])[key])))
        text = json.dumps(super().frames(), separators=(",", ":"))
        if file_digest(self.file) == self.verdict.digest:
            self.shelf.put({key: zlib.compress(text.encode(), 1)})
        return dict(json.loads(text))  # As a later build will see it.
