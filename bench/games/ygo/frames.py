"""What the duel viewer shows: the replayed core's table after each decision, with every card face up."""

from collections.abc import Iterator

from bench.games.protocol import JsonObject
from bench.games.ygo.conditions import start_duel
from bench.games.ygo.duel import Duel
from bench.games.ygo.journal import Journal
from bench.games.ygo.record import ModelTurn
from bench.games.ygo.replay import steps
from bench.games.ygo.text import options_of
from bench.games.ygo.totals import ending_in_words
from bench.games.ygo.views import chain_view, side_view


class _Camera:
    """A frame's sides hold only the keys that differ from the frame before, which keeps pages small."""

    def __init__(self, duel: Duel) -> None:
        self.frames: list[JsonObject] = []
        self.codes: set[int] = set()
        self._duel = duel
        self._sides: list[JsonObject] = [{}, {}]
        self._messages = 0

    def shoot(self, decision: JsonObject | None) -> None:
        duel = self._duel
        sight = duel.sight(None)
        sides = [side_view(sight, seat) for seat in (0, 1)]
        frame = {
            "ply": len(self.frames),
            "turn": duel.turn,
            "turn_player": duel.turn_player,
            "phase": duel.phase,
            "sides": [
                {key: value for key, value in side.items() if key not in before or before[key] != value}
                for side, before in zip(sides, self._sides, strict=True)
            ],
            "chain": chain_view(sight),
            "events": [event.as_json() for event in duel.events(None, self._messages)],
        }
        self.codes.update(_codes_in(frame))
        self.frames.append(frame | {"decision": decision})
        self._sides, self._messages = sides, duel.message_count


def frames_of(journal: Journal) -> JsonObject:
    config = journal.config
    with start_duel(config, config.seed) as duel:
        camera, decided = _Camera(duel), None
        for _, line in steps(journal, duel):
            if isinstance(line, ModelTurn):
                camera.shoot(decided)
                decided = _decision(duel, line)
        camera.shoot(decided)
        outcome = duel.outcome() if journal.outcome else None
        ending = ending_in_words(duel) if journal.outcome else "unfinished"
        return {
            "decks": [config.deck1, config.deck2],
            "winner": outcome and ("draw" if outcome.winner is None else outcome.winner),
            "ending": ending[:1].upper() + ending[1:] + ".",
            "cards": {str(code): card.as_json() for code in sorted(camera.codes) if (card := duel.pool.card(code))},
            "frames": camera.frames,
        }


def _decision(duel: Duel, turn: ModelTurn) -> JsonObject:
    """In the words that the seat itself was given."""
    assert duel.prompt
    sight, arguments = duel.sight(turn.player), turn.tool_calls[-1].arguments
    offered = duel.prompt.describe(sight)
    return {
        "player": turn.player,
        "tool": duel.prompt.tool,
        "hint": offered["hint"],
        "options": [option["label"] for option in options_of(offered)],
        "answer": duel.prompt.in_words(arguments, sight),
        "arguments": arguments,
        "seconds": turn.elapsed_seconds,
        "text": turn.text,
        "reasoning": turn.reasoning,
    }


def _codes_in(value: object) -> Iterator[int]:
    if isinstance(value, dict) and "code" in value:
        yield value["code"]
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _codes_in(part)
