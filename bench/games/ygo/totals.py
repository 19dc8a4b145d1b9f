"""A duel's outcome line, worked out from the duel and the lines before it. The table writes it; `verify` compares."""

from collections.abc import Sequence
from datetime import datetime

from bench.games.ygo.duel import Duel
from bench.games.ygo.record import Config, DuelOutcome, InvalidAction, Line, ModelTurn


def outcome_line(config: Config, lines: Sequence[Line], duel: Duel, finished_at: datetime) -> DuelOutcome:
    ending = duel.ending
    assert ending
    turns = [line for line in lines if isinstance(line, ModelTurn)]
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
        illegal_actions=[
            sum(isinstance(line, InvalidAction) and line.player == seat for line in lines) for seat in (0, 1)
        ],
        decision_seconds=[
            round(sum(turn.elapsed_seconds or 0.0 for turn in turns if turn.player == seat), 3) for seat in (0, 1)
        ],
        elapsed=round(min(max(0.0, (finished_at - config.created_at).total_seconds()), 1e8), 3),
        finished_at=max(finished_at, config.created_at),
        hash=duel.state_hash,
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
