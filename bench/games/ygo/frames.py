"""What the duel viewer shows: the replayed core's table after each decision, with every card face up."""

from bench.games.protocol import JsonObject
from bench.games.ygo.conditions import start_duel
from bench.games.ygo.duel import Duel
from bench.games.ygo.journal import Journal
from bench.games.ygo.record import ModelTurn
from bench.games.ygo.replay import steps
from bench.games.ygo.text import options_of
from bench.games.ygo.totals import ending_in_words
from bench.games.ygo.views import chain_view, codes_in, side_view


class Camera:
    """A frame's sides hold only the keys that differ from the frame before, which keeps pages small."""

    def __init__(self) -> None:
        self.frames: list[JsonObject] = []
        self.codes: set[int] = set()
        self._sides: list[JsonObject] = [{}, {}]

    def point_at(self, duel: Duel) -> None:
        self._duel, self._messages = duel, 0

    def film(self) -> JsonObject:
        cards = {str(code): card.as_json() for code in sorted(self.codes) if (card := self._duel.pool.card(code))}
        return {"cards": cards, "frames": self.frames}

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
        self.codes.update(codes_in(frame))
        self.frames.append(frame | {"decision": decision})
        self._sides, self._messages = sides, duel.message_count


def frames_of(journal: Journal) -> JsonObject:
    config = journal.config
    with start_duel(config, config.seed) as duel:
        camera, decided = Camera(), None
        camera.point_at(duel)
        for _, line in steps(journal, duel):
            if isinstance(line, ModelTurn):
                camera.shoot(decided)
                words = {"seconds": line.elapsed_seconds, "text": line.text, "reasoning": line.reasoning}
                decided = decision_shown(duel, line.tool_calls[-1].arguments) | words
        camera.shoot(decided)
        outcome = duel.outcome() if journal.outcome else None
        ending = ending_in_words(duel) if journal.outcome else "unfinished"
        return {
            "decks": [config.deck1, config.deck2],
            "winner": outcome and ("draw" if outcome.winner is None else outcome.winner),
            "ending": ending[:1].upper() + ending[1:] + ".",
            **camera.film(),
        }


def decision_shown(duel: Duel, arguments: JsonObject) -> JsonObject:
    """In the words that the seat itself was given."""
    assert duel.prompt
    sight = duel.sight(duel.prompt.seat)
    offered = duel.prompt.describe(sight)
    return {
        "player": duel.prompt.seat,
        "tool": duel.prompt.tool,
        "hint": offered["hint"],
        "options": [option["label"] for option in options_of(offered)],
        "answer": duel.prompt.in_words(arguments, sight),
        "arguments": arguments,
        "seconds": None,
        "text": "",
        "reasoning": "",
    }
