"""Record pages, made on all cores, and only where an input has changed or a file is not as it was left."""

from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json, to_json

from bench.errors import LadderError
from bench.games import all_games
from bench.records.digests import code_digest, file_digest
from bench.records.parallel import map_on_cores
from bench.records.shelf import Shelf, key_of
from bench.site.entries import Entry
from bench.site.folder import Receipt
from bench.site.press import Press
from bench.site.record_pages import record_outputs
from bench.site.replays import with_kept_frames

_PAGES_A_REPLAY = 4
"""A page takes about this many times as long as its record's check."""
_KEEP_EVERY = 1000
"""Records. An interrupted build goes on from there."""


class Survey(NamedTuple):
    intact: list[str]
    """The files that can stay."""
    stale: dict[int, bytes]
    """The key of each entry whose files must be made, by its place among the entries."""


def survey_record_pages(press: Press, root: Path, entries: Sequence[Entry]) -> Survey:
    shared = key_of(code_digest(), press.templates, _described([press.config, press.context])).hex()
    shelf, keys = Shelf("pages", root), [key_of(shared, _inputs(entry)) for entry in entries]
    kept, survey, restamped = shelf.get(keys), Survey([], {}), {}
    for number, key in enumerate(keys):
        earlier = _unpacked(kept.get(key))
        intact = [receipt for receipt in map(press.writer.confirm, earlier) if receipt]
        if not earlier or len(intact) < len(earlier):
            survey.stale[number] = key
            continue
        survey.intact.extend(receipt.name for receipt in intact)
        if intact != earlier:
            restamped[key] = to_json(intact)
    shelf.put(restamped)
    return survey


def write_record_pages(press: Press, root: Path, entries: Sequence[Entry], survey: Survey) -> list[str]:
    """Gives the names of all the entries' files."""
    shelf, write = Shelf("pages", root), partial(_write, press, Shelf("frames", root))
    names, new = list(survey.intact), {}
    for game in all_games():
        its = [number for number in survey.stale if entries[number].game.name == game.name]
        per_worker = max(2, game.records_per_worker // _PAGES_A_REPLAY)
        with map_on_cores(write, [entries[number] for number in its], per_worker) as done:
            for number, (written, as_checked) in zip(its, done, strict=True):
                names += [receipt.name for receipt in written]
                if as_checked:
                    new[survey.stale[number]] = to_json(written)
                if len(new) >= _KEEP_EVERY:
                    shelf.put(new)
                    new.clear()
    shelf.put(new)
    return names


def _write(press: Press, frames: Shelf, entry: Entry) -> tuple[list[Receipt], bool]:
    """Also whether the record is still the one that was checked: a running game's may have moved on."""
    try:
        written = [press.write(output) for output in record_outputs(with_kept_frames(entry, frames), press.config)]
    except LadderError as error:
        # As a plain error, which can be sent back from another process.
        raise LadderError(f"the page of {entry.verdict.path} cannot be made: {error}") from None
    return written, entry.verdict.digest is not None and entry.verdict.digest == file_digest(entry.file)


def _inputs(entry: Entry) -> str:
    """Every field, so that a new one cannot be forgotten. The verdict holds the record's path and its digest."""
    values = {field.name: getattr(entry, field.name) for field in fields(entry)}
    values |= {"game": entry.game.name, "file": None}
    if entry.played is entry.verdict.played:
        del values["played"]
    return _described(values)


def _described(value: object) -> str:
    try:
        return to_json(value, bytes_mode="hex", fallback=repr).decode()
    except ValueError:  # A file's name may not be valid text.
        return repr(value)


def _unpacked(packed: bytes | None) -> list[Receipt]:
    try:
        return [Receipt._make(map(str, each)) for each in from_json(packed or b"[]")]
    except (ValueError, TypeError):
        return []
