"""Tries at puzzles. In a run the worst try at a puzzle counts, so a late one could spoil somebody's merged run."""

import posixpath

from bench.hosting.judging.case import Case
from bench.records import Verdict


def check_tries(case: Case) -> None:
    added = {path: place for path, place in case.taken_of("record").items() if _run_of(case.verdicts[path])}
    folders = {posixpath.dirname(path) for path in added}
    if case.maintainer or not folders:
        return
    beside = [
        path for path, place in case.base.items() if place.kind == "record" and posixpath.dirname(path) in folders
    ]
    tried: dict[tuple[str, str], set[str]] = {}
    for verdict in case.verify(beside).values():
        if (run := _run_of(verdict)) and verdict.played and verdict.played.trial:
            tried.setdefault(run, set()).add(verdict.played.trial.puzzle)
    for path in added:
        played, run = case.verdicts[path].played, _run_of(case.verdicts[path])
        if played and (trial := played.trial) and run in tried and (trial.puzzle in tried[run] or trial.caveat):
            case.refuse(path, "run", "would change the result of a run that is merged; send it in a folder of its own")


def _run_of(verdict: Verdict) -> tuple[str, str] | None:
    if not (played := verdict.played) or not played.trial:
        return None
    return posixpath.dirname(verdict.path), played.seats[played.trial.solver].name
