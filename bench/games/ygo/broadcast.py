"""A duel or a try as the relay follows it."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bench.games.broadcasting import Broadcast
from bench.games.protocol import JsonObject
from bench.games.ygo.frames import Filming
from bench.games.ygo.journal import Journal, read_journal
from bench.games.ygo.live import live_view
from bench.games.ygo.puzzles.frames import frames_of_try
from bench.games.ygo.puzzles.journal import TryJournal, is_try, read_try


def broadcast(path: Path, keyed: bool) -> Broadcast:
    began = _read(path).config.created_at
    view, journal = live_view(path, keyed), _read(path)
    if journal.config.created_at != began:  # A new duel took the file meanwhile.
        return broadcast(path, keyed)
    if view.over and not keyed:
        # A finished record shows a frame for each decision, which is not how its public frames were counted.
        view = replace(view, replay=_public_replay(journal))
    return Broadcast(view, f"{path.resolve()} {began.isoformat()}", began, is_trial=isinstance(journal, TryJournal))


def _read(path: Path) -> Journal | TryJournal:
    return read_try(path) if is_try(path) else read_journal(path)


def _public_replay(journal: Journal | TryJournal) -> JsonObject:
    if isinstance(journal, TryJournal):
        return frames_of_try(journal, public=True)
    with closing(Filming(journal.config, public=True)) as filming:
        return filming.follow(journal)
