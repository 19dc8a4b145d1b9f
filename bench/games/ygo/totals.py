"""A duel's outcome line, worked out from the duel and the lines before it. The table writes it; `verify` compares."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from bench.games.results import FAULT_KINDS, Finding
from bench.games.spending import ModelCall, total_usage
from bench.games.ygo.duel import Duel
from bench.games.ygo.journal import Journal
from bench.games.ygo.record import DuelOutcome, ModelTurn, Shape, UsageTotals


def outcome_line(journal: Journal, duel: Duel, finished_at: datetime) -> DuelOutcome:
    config, ending, calls = journal.config, duel.ending, journal.calls()
    assert ending
    return DuelOutcome(
        termination=ending.termination,
        game_over=duel.outcome() is not None,
        winner=ending.winner,
        winner_agent=None if ending.winner is None else config.agents[ending.winner],
        win_reason=ending.reason,
        turn_count=duel.turn,
        lp=None if ending.termination == "engine_fault" else list(duel.life_points()),
        tool_calls_used=sum(duel.decisions),
        decisions_by_player=list(duel.decisions),
        illegal_actions=illegal_actions(journal),
        decision_seconds=decision_seconds(journal),
        model_usage_totals=list(map(usage_totals, calls)) if any(calls) else None,
        elapsed=round(min(max(0.0, (finished_at - config.created_at).total_seconds()), 1e8), 3),
        finished_at=max(finished_at, config.created_at),
        hash=duel.state_hash,
    )


def outcome_errors(claimed: Shape, true: Shape) -> Iterator[Finding]:
    for key, value in vars(claimed).items():
        if value != getattr(true, key):
            code = "winner" if key.startswith("winner") else "outcome"
            yield Finding(code, f"the outcome claims `{key}` is {value!r}, but the replay gives {getattr(true, key)!r}")


def illegal_actions(journal: Journal) -> list[int]:
    seats = [incident.seat for incident in journal.incidents() if incident.kind in FAULT_KINDS]
    return [seats.count(0), seats.count(1)]


def decision_seconds(journal: Journal) -> list[float]:
    turns = [line for line in journal.lines if isinstance(line, ModelTurn)]
    return [round(sum(turn.elapsed_seconds or 0.0 for turn in turns if turn.player == seat), 3) for seat in (0, 1)]


def usage_totals(calls: Sequence[ModelCall]) -> UsageTotals:
    if not calls:
        return UsageTotals(model_calls=0, input_tokens=0, output_tokens=0, dollars=0)
    usage = total_usage(calls)
    return UsageTotals(
        model_calls=usage.api_calls, input_tokens=usage.all_input, output_tokens=usage.output, dollars=usage.cost
    )


def ending_in_words(duel: Duel) -> str:
    ending = duel.ending
    if ending is None:
        return "unfinished"
    if duel.outcome() is None:
        return f"unfinished: {'engine fault: ' if ending.termination == 'engine_fault' else ''}{ending.reason}"
    if ending.winner is None:
        return "a draw"
    how = "" if ending.termination == "game_over" else " by forfeit"
    return f"Player {ending.winner + 1} wins{how} ({ending.reason})"
