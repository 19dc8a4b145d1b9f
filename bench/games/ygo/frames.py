"""What the duel viewer shows: the replayed core's table after each decision, and how the decision was made."""

from collections.abc import Iterator, Sequence

from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.camera import Camera, PublicCamera
from bench.games.ygo.conditions import start_duel
from bench.games.ygo.duel import Duel
from bench.games.ygo.field import Field
from bench.games.ygo.journal import Journal
from bench.games.ygo.record import CallLine, Config, DeckList, InvalidAction, Line, ModelTurn, Start
from bench.games.ygo.replay import steps
from bench.games.ygo.text import options_of
from bench.games.ygo.totals import ending_in_words
from bench.games.ygo.views import side_of_piles
from bench.games.ygo.workings import Workings

__all__ = ["Camera", "Filming", "decision_shown", "frames_of"]


class Filming:
    """The replay of one record, which can go on when the record grows. Close it, as it holds a core."""

    def __init__(self, config: Config, public: bool = False) -> None:
        self.duel = start_duel(config, config.seed)
        self._journal = Journal(config, [])
        self._workings = Workings(), Workings()
        self._camera = camera = PublicCamera() if public else Camera()
        self._public = public
        camera.point_at(self.duel)
        if isinstance(camera, PublicCamera):
            camera.shoot_decks([_before_the_deal(deck, config.starting_lp) for deck in config.deck_lists])
        camera.shoot(None)

    def close(self) -> None:
        self.duel.close()

    def can_follow(self, journal: Journal) -> bool:
        """Whether it is the same record, at most longer. A forfeit is judged from the whole record, so not its end."""
        old = self._journal
        return not journal.outcome and journal.config == old.config and journal.lines[: len(old.lines)] == old.lines

    def follow(self, journal: Journal) -> JsonObject:
        """Play the lines that are new, and give the replay so far."""
        duel, played = self.duel, self._journal.lines
        news = journal.lines[len(played) :]
        begun = any(isinstance(line, Start) for line in played)
        rest = Journal(journal.config, [Start(hash=duel.state_hash), *news]) if begun else Journal(journal.config, news)
        workings = iter(list(self._gather(news)))
        decided = None
        for _, line in steps(rest, duel):
            if decided is not None:
                self._camera.shoot(decided)
                decided = None
            if isinstance(line, ModelTurn):
                decided = {} if self._public else decision_shown(duel, line.tool_calls[-1].arguments) | next(workings)
        if decided is not None:
            self._camera.shoot(decided)
        self._journal = journal
        return self._replay(journal)

    def _gather(self, lines: Sequence[Line]) -> Iterator[JsonObject]:
        """The workings of each decision in these lines."""
        for line in lines:
            # An agent program reports the tokens of a whole run, which belong to no one decision.
            if isinstance(line, CallLine) and self._journal.config.agent_configs[line.player].wiring != "agent":
                self._workings[line.player].spent.append(line.call)
            elif isinstance(line, InvalidAction):
                name, arguments = (line.attempted.name, line.attempted.arguments) if line.attempted else ("", None)
                self._workings[line.player].refuse(name, arguments, line.error)
            elif isinstance(line, ModelTurn):
                workings = self._workings[line.player]
                workings.say(line.text, line.reasoning, line.elapsed_seconds)
                for call in line.tool_calls[:-1]:
                    workings.look_up(call.name, call.arguments)
                yield workings.take()

    def _replay(self, journal: Journal) -> JsonObject:
        outcome = self.duel.outcome() if journal.outcome else None
        ending = ending_in_words(self.duel) if journal.outcome else "unfinished"
        replay = {
            "decks": [journal.config.deck1, journal.config.deck2],
            "winner": outcome and ("draw" if outcome.winner is None else outcome.winner),
            "ending": ending[:1].upper() + ending[1:] + ".",
            "over": journal.outcome is not None,
            "public": self._public,
            **self._camera.film(),
        }
        if not self._public:  # For one who followed the public frames, whose first is from before the deal.
            replay["public_plies"] = [0, *self._camera.public_plies]
        for seat, workings in enumerate(self._workings):
            if journal.outcome and workings.calls:  # The refused answers that lost the duel.
                replay["afterword"] = {"player": seat, **workings.take()}
        return replay


def frames_of(journal: Journal) -> JsonObject:
    filming = Filming(journal.config)
    try:
        return filming.follow(journal)
    finally:
        filming.close()


def _before_the_deal(deck: DeckList, life_points: int) -> JsonObject:
    side = Field.empty().sides[0]
    empty = side_of_piles(side, lambda location: [None] * len(side.piles[location]) if location & c.FIELD else [])
    return empty | {"lp": life_points, "deck_count": len(deck.main), "extra_deck_count": len(deck.extra)}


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
