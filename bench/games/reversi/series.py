"""The series index, `series/<name>.json`: a second account of each game, which must agree with the record."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from bench.errors import BadFile
from bench.files.jsonio import read_json
from bench.files.paths import files_under, is_safe_id
from bench.files.shape import describe_errors
from bench.games.results import Check, Finding, PlayedGame
from bench.games.reversi.check import NO_SEATS
from bench.games.reversi.claims import disagreements
from bench.games.reversi.record import Name, ResultClaims, Shape
from bench.games.reversi.referee import FOLDER, SUFFIX

SERIES_FOLDER = "series"


class IndexEntry(ResultClaims):
    id: Name

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.id}{SUFFIX}"


class SeriesIndex(Shape):
    series: Name | None = None
    games: Annotated[list[IndexEntry], Field(fail_fast=True)]


def parse_index(document: dict[str, Any], path: object) -> SeriesIndex:
    try:
        index = SeriesIndex.model_validate(document)
    except ValidationError as error:
        raise BadFile(path, "schema", describe_errors(error, document)) from None
    seen = set()
    for entry in index.games:
        if not is_safe_id(entry.id):
            raise BadFile(path, "id", f"the id {entry.id!r} leads out of {FOLDER}/; write it like s1/g001")
        if entry.id in seen:
            raise BadFile(path, "series", f"{entry.id} is listed twice; remove one entry")
        seen.add(entry.id)
    return index


@dataclass(frozen=True)
class Indexes:
    """A ladder's indexes, by their paths under the root."""

    readable: dict[str, SeriesIndex]
    unreadable: dict[str, Finding]

    @classmethod
    def read(cls, root: Path) -> "Indexes":
        indexes = cls({}, {})
        for file in files_under(root / SERIES_FOLDER, SUFFIX):
            name = Path(file).relative_to(root).as_posix()
            try:
                indexes.readable[name] = parse_index(read_json(file), name)
            except BadFile as error:
                indexes.unreadable[name] = Finding(error.code, error.problem)
        return indexes


def cross_check(root: Path, checks: Mapping[str, Check], whole: bool) -> dict[str, Check]:
    """A false entry fails its record, since either may be the one that was edited. A missing game fails the index."""
    indexes = Indexes.read(root)
    result = {path: _in_folder_series(path, check) for path, check in checks.items()}
    if whole:
        result |= {name: Check(errors=(finding,)) for name, finding in indexes.unreadable.items()}
    for name, index in indexes.readable.items():
        for entry in index.games:
            if (check := result.get(entry.path)) and check.played and not check.errors:
                errors = tuple(_check_entry(name, entry, check.played))
                result[entry.path] = replace(check, played=_as_listed(entry, check.played), errors=errors)
        missing = [entry for entry in index.games if whole and entry.path not in checks]
        if missing:
            message = "lists {0.id}, but {0.path} is not there; restore the record, or remove the entry"
            result[name] = Check(errors=tuple(Finding("series-missing", message.format(each)) for each in missing))
        listed = {entry.path for entry in index.games}
        for path, check in result.items():
            played = check.played
            if played and played.series == Path(name).stem and not played.unranked and path not in listed:
                warning = Finding("series-unlisted", f"is rated, but {name} does not list it")
                result[path] = replace(check, warnings=(*check.warnings, warning))
    return result


def _in_folder_series(path: str, check: Check) -> Check:
    """A game's series is the folder that holds it."""
    parts = path.split("/")
    if check.played is None or len(parts) < 3 or parts[0] != FOLDER:
        return check
    return replace(check, played=replace(check.played, series=parts[1]))


def _as_listed(entry: IndexEntry, played: PlayedGame) -> PlayedGame:
    unranked = played.unranked or ("marked unranked in its series" if entry.ranked is False else None)
    if unranked == played.unranked and (played.card or not entry.card):
        return played
    return replace(played, card=played.card or entry.card, unranked=unranked)


def _check_entry(name: str, entry: IndexEntry, played: PlayedGame) -> Iterator[Finding]:
    if played.outcome is None:
        if entry.winner or entry.score:
            yield Finding("series-winner", f"{name} claims a result, but the game is unfinished")
        return
    if played.unranked == NO_SEATS and entry.seats:
        yield Finding("series-seats", f"{name} names this game's seats, but the record has none; add `seats`")
        return
    for key, message in disagreements(entry, played, played.outcome.scores):
        yield Finding(f"series-{key}", f"{name} {message}")
