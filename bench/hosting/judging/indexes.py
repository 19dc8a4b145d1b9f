"""A submitted index speaks only of its own series, of games that are there, and changes no earlier verdict."""

import json
from collections.abc import Collection, Iterator, Mapping

from bench.errors import BadFile
from bench.files.jsonio import read_json
from bench.games.protocol import JsonObject
from bench.games.results import Finding
from bench.hosting.judging.case import Case
from bench.hosting.judging.places import Place
from bench.records import Verdict


def check_indexes(case: Case, planned: Collection[str]) -> None:
    """`planned` has the paths of the games in the submission's rounds."""
    for path, place in case.taken_of("index").items():
        try:
            entries = _entries(case, path, place)
        except BadFile as error:
            case.refuse(path, error.code, error.problem)
            continue
        is_filled = any(each.folder == place.folder for each in case.taken_of("record").values())
        if case.change.paths[path].how == "edited" and not (is_filled or case.maintainer):
            case.refuse(path, "edited", "is replaced only by the submission that adds its series' games; restore it")
        case.errors[path] += _problems(case, place, entries, planned)
        if not case.maintainer and not case.errors[path]:
            case.errors[path] += _effects_on_others(case, place)


def _entries(case: Case, path: str, place: Place) -> dict[str, JsonObject]:
    """By the record's path."""
    games = read_json(case.merged / path).get("games")
    if not isinstance(games, list) or not all(isinstance(e, dict) and isinstance(e.get("id"), str) for e in games):
        raise BadFile(path, "schema", "needs `games`, a list of objects that each have an `id`; see docs/records.md")
    if not games and not case.maintainer:
        raise BadFile(path, "index", "lists no games; remove it")
    case.change.copy_own([path], alone := case.scratch / "indexes" / path.replace("/", "+"))
    own = place.game.cross_check(alone, (), True).get(path)
    if own and (unreadable := [each for each in own.errors if each.code != "series-missing"]):
        raise BadFile(path, unreadable[0].code, unreadable[0].message)
    return {f"{place.game.folder}/{entry['id'].strip()}{place.game.suffix}": entry for entry in games}


def _problems(
    case: Case, place: Place, entries: Mapping[str, JsonObject], planned: Collection[str]
) -> Iterator[Finding]:
    for path, entry in entries.items():
        if not case.maintainer and not path.startswith(f"{place.folder}/"):
            yield Finding("index", f"lists {path}, which is not in the series {place.series}; remove the entry")
        elif path not in case.base and path not in case.change.paths:
            if entry.get("state", "finished") == "finished" or not (path in planned or case.maintainer):
                yield Finding("series-missing", f"lists {path}, which is not there; add it, or remove the entry")
            elif claims := sorted(entry.keys() - {"id", "state", "card", "plannedSeats"}):
                yield Finding("index", f"claims `{claims[0]}` of {path}, which is not played yet; remove that key")
        elif not place.game.index_folder and (verdict := case.verdicts.get(path)):
            yield from _false_claims(place, entry, verdict)


def _false_claims(place: Place, entry: JsonObject, verdict: Verdict) -> Iterator[Finding]:
    """For an index that `verify` does not read."""
    if (
        verdict.played
        and verdict.played.outcome
        and verdict.recorded_seats == tuple(s.name for s in verdict.played.seats)
    ):
        for key, true in json.loads(json.dumps(place.game.index_entry(verdict.played))).items():
            if entry.get(key, true) != true:
                yield Finding("index", f"is wrong about `{key}` of {verdict.path}; `ladder run` writes it afresh")


def _effects_on_others(case: Case, place: Place) -> Iterator[Finding]:
    if not (earlier := case.base_in(place, "record")):
        return
    signatures, folder = case.base_in(place, "signature"), case.scratch / "base"
    case.change.copy_base([*case.base_of(place.game, "index"), *signatures], folder)
    case.change.copy_base(signatures, case.merged)
    before, after = case.verify_in(folder, earlier), case.verify(earlier)
    for path in earlier:
        if _standing(before[path]) != _standing(after[path]):
            effect = "fail" if not after[path].ok else "change the ranking of"
            yield Finding("index", f"would {effect} {path}, which is merged already; restore or remove its entry")


def _standing(verdict: Verdict) -> tuple[bool, bool]:
    is_copy = any(each.code == "copy" for each in verdict.warnings)  # That rests on what is verified with it.
    return verdict.ok, verdict.rated or is_copy
