"""A game as the relay follows it."""

from pathlib import Path

from bench.games.broadcasting import Broadcast
from bench.games.reversi.live import live_view
from bench.games.reversi.record import read_record


def broadcast(path: Path, keyed: bool) -> Broadcast:
    before = read_record(path)
    view, record = live_view(path, keyed), read_record(path)
    if record.created_at != before.created_at:  # A new game took the file meanwhile.
        return broadcast(path, keyed)
    players = record.players.pair() if record.players else (None, None)
    black, white = ((player.say or "") if player else "" for player in players)
    # Not the path, so that a game stays itself when it is copied or moved to kept/.
    identity = f"{record.id} {record.created_at.isoformat()}" if record.id and record.created_at else None
    return Broadcast(view, identity or f"{path} {record.created_at}", record.created_at, (black, white))
