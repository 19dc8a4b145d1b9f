"""A log as the duel viewer takes it: each frame is an observation, with the decision that led to it."""

from pathlib import Path

from bench.games.archiving import ArchivedLog
from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.archive.log import read_log
from bench.games.ygo.archive.shapes import (
    Call,
    Config,
    Happened,
    Message,
    Observation,
    Outcome,
    Question,
    Refusal,
    Turn,
    Usage,
)
from bench.games.ygo.archive.table import LoggedTable
from bench.games.ygo.archive.words import decision_of, event_of, mark_of


class _Film:
    def __init__(self) -> None:
        self.table = LoggedTable()
        self.frames: list[JsonObject] = []
        self.decision: JsonObject | None = None
        self.question = Question()
        self._messages: list[Message] = []
        self._clock: JsonObject = {}
        self._shown: list[JsonObject] = [{}, {}]

    def hear(self, messages: list[Message]) -> None:
        self._messages += messages
        for message in messages:
            self.table.hear(message)

    def observe(self, observation: Observation) -> None:
        state, seat = observation.state, observation.player
        self.table.observe(observation)
        self.question = state.decision or Question()
        self._clock = {
            "turn": state.turn,
            "turn_player": seat if state.turn_player == "you" else 1 - seat,
            "phase": state.phase if state.phase in c.PHASE_NAMES.values() else "battle",
            "chain": [{"code": link.code, "name": link.name} for link in state.chain],
        }
        self._shoot(self.table.sides)

    def close(self, outcome: Outcome | None) -> None:
        """Nothing is observed after the last decision, so the table stays, and only the life points are new."""
        if self.decision:
            points = outcome.lp if outcome and outcome.lp else [side["lp"] for side in self._shown]
            self._shoot([side | {"lp": lp} for side, lp in zip(self._shown, points, strict=True)])

    def _shoot(self, sides: list[JsonObject]) -> None:
        self.frames.append(
            {
                "ply": len(self.frames),
                **self._clock,
                "sides": [
                    {key: value for key, value in side.items() if key not in before or before[key] != value}
                    for side, before in zip(sides, self._shown, strict=True)
                ],
                "events": [event for each in self._messages if (event := event_of(each, self.table.name_of))],
                "marks": [mark for each in self._messages if (mark := mark_of(each))],
                "decision": self.decision,
            }
        )
        self._shown, self._messages, self.decision = sides, [], None


def archived_log(path: Path) -> ArchivedLog:
    lines, film, outcome, afterword = read_log(path), _Film(), None, None
    config = next(lines)
    assert isinstance(config, Config)
    for line in lines:
        match line:
            case Observation():
                film.observe(line)
            case Turn():
                film.decision = decision_of(line, film.question)
            case Happened():
                film.hear(line.events)
                if afterword:  # The refusal was no forfeit.
                    film.decision = decision_of(_passive_turn(afterword["player"]), Question()) | afterword
                afterword = None
            case Refusal() if film.decision:
                call = {"name": film.decision["tool"], "arguments": film.decision["arguments"], "error": line.error}
                afterword, film.decision = {"player": line.player, "text": film.decision["text"], "calls": [call]}, None
            case Outcome():
                outcome = line
    film.close(outcome)
    result = _result(outcome)
    replay = {
        "decks": [config.deck1, config.deck2],
        "ending": f"Unverified: {result}.",
        "over": True,
        "logged": True,
        "afterword": afterword,
        "cards": film.table.cards,
        "frames": film.frames,
    }
    return ArchivedLog(config.agents, result, _facts(config, outcome), replay)


def _passive_turn(seat: int) -> Turn:
    return Turn(type="model_turn", player=seat, tool_calls=[Call(name="passive_move")])


def _result(outcome: Outcome | None) -> str:
    if outcome is None:
        return "no result, as the log stops early"
    if outcome.winner in (0, 1):
        how = " by forfeit" if outcome.termination.endswith("forfeit") else ""
        return f"Player {outcome.winner + 1} wins{how}"
    return "a draw" if outcome.game_over else f"no result ({outcome.termination.replace('_', ' ')})"


def _facts(config: Config, outcome: Outcome | None) -> list[list[str]]:
    facts = [["Deck", config.deck1, config.deck2]]
    if any(agent.model for agent in config.agent_configs):
        facts.append(["Model", *(agent.model or "–" for agent in config.agent_configs)])
    if outcome:
        usage = outcome.model_usage_totals or Usage()
        figures = {
            "Life points": outcome.lp,
            "Decisions": outcome.decisions_by_player,
            "Illegal actions": outcome.illegal_actions,
            "Model calls": usage.model_calls,
            "Input tokens": usage.input_tokens,
            "Output tokens": usage.output_tokens,
        }
        facts += [[label, *(f"{number:,}" for number in pair)] for label, pair in figures.items() if pair]
    return facts
