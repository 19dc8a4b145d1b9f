"""Play a record's decisions again, and stop at the first line that the duel does not bear out."""

import json
from collections.abc import Iterator

from bench.errors import RejectedAction
from bench.games.protocol import Action, Decision
from bench.games.results import Finding, is_rightful_forfeit
from bench.games.ygo.duel import FORFEITS, Duel
from bench.games.ygo.journal import Journal
from bench.games.ygo.record import CallLine, DuelOutcome, InvalidAction, Line, ModelTurn, Pause, Start, ToolResult
from bench.games.ygo.totals import ending_in_words


class Mismatch(Exception):
    def __init__(self, code: str, message: str, ply: int | None = None) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, ply)


def steps(journal: Journal, duel: Duel) -> Iterator[tuple[Decision, ModelTurn | InvalidAction]]:
    """Yields each answer while its decision is still pending, and plays it when the caller comes back."""
    lines = (line for line in journal.lines if not isinstance(line, CallLine | Pause))
    start = next(lines, None)
    if start and not isinstance(start, Start):
        raise Mismatch("order", "the `start` line is missing")
    if isinstance(start, Start) and start.hash != duel.state_hash:
        raise Mismatch("hash", "the seed, decks, banlist or pins are not those that this duel was dealt from")
    for line in lines:
        decision = duel.pending()
        if isinstance(line, DuelOutcome) and line is journal.outcome:
            if decision:
                _end_by_forfeit(journal, line, duel, decision)
            return
        ply = sum(duel.decisions) + 1
        if not isinstance(line, ModelTurn | InvalidAction):
            raise Mismatch("order", f"a `{line.type}` line is out of place", ply)
        if decision is None:
            raise Mismatch("decision", f"claims another decision, but the duel was over: {ending_in_words(duel)}", ply)
        if (line.player, line.agent) != (decision.seat, journal.config.agents[decision.seat]):
            true = f"seat {decision.seat} ({journal.config.agents[decision.seat]})"
            raise Mismatch("side", f"claims that seat {line.player} ({line.agent}) answered, but {true} was asked", ply)
        yield decision, line
        if isinstance(line, ModelTurn):
            _play(duel, decision, line, next(lines, None))


def _play(duel: Duel, decision: Decision, turn: ModelTurn, result: Line | None) -> None:
    call = turn.tool_calls[-1]
    claim = f"{call.name} {json.dumps(call.arguments):.120}"
    try:
        duel.submit(Action(call.name, call.arguments))
    except RejectedAction as error:
        raise Mismatch("illegal-move", f"{claim} is not legal: {error}", decision.ply) from None
    if not isinstance(result, ToolResult):
        raise Mismatch("order", f"{claim} has no `tool_result` line", decision.ply)
    if (call.name, call.arguments) != (decision.tool, duel.last_arguments):
        raise Mismatch(
            "decision", f"{claim} should be written {decision.tool} {json.dumps(duel.last_arguments)}", decision.ply
        )
    if (result.player, result.tool, result.ply) != (decision.seat, decision.tool, decision.ply):
        claimed = f"decision {result.ply}, {result.tool} by seat {result.player}"
        raise Mismatch("decision", f"claims {claimed}, but it is {decision.tool} by seat {decision.seat}", decision.ply)
    if result.hash != duel.state_hash:
        message = f"{claim} leads to the state {duel.state_hash}, but the record claims {result.hash}"
        raise Mismatch("hash", message, decision.ply)


def _end_by_forfeit(journal: Journal, outcome: DuelOutcome, duel: Duel, decision: Decision) -> None:
    """Only the seat that is being asked can give up."""
    cause = next((cause for cause, termination in FORFEITS.items() if termination == outcome.termination), "")
    if not is_rightful_forfeit(cause, journal.incidents(), decision.seat, decision.ply):
        message = f"the outcome claims {outcome.termination}, but seat {decision.seat} still had a decision to make"
        raise Mismatch("unfinished", message, decision.ply)
    duel.forfeit(decision.seat, outcome.termination)
