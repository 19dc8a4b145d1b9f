"""What the duel viewer shows of a try: its attempts, one after another."""

from bench.games.protocol import JsonObject
from bench.games.ygo.frames import Camera, decision_shown
from bench.games.ygo.puzzles.journal import TryJournal
from bench.games.ygo.puzzles.replay import session_for, start_puzzle, turns_of
from bench.games.ygo.puzzles.session import Attempt
from bench.games.ygo.puzzles.sets import puzzle_from

_ENDINGS = {
    "tool_budget_exhausted": "Not solved: the tool calls ran out.",
    "model_stopped_without_tool_call": "Not solved: the solver stopped calling tools.",
    "model_surrender": "Not solved: the solver sent no plan.",
    "gave_up": "Not solved: the attempts ran out.",
}


def frames_of_try(journal: TryJournal) -> JsonObject:
    config, outcome, turns = journal.config, journal.outcome, journal.turns()
    puzzle, solver = puzzle_from(config.puzzle)[0], config.perspective
    with session_for(config, puzzle) as session:
        for turn in turns_of(journal, session):
            session.hear(turn)
    camera, decided, quoted = Camera(), None, None
    for number, attempt in enumerate(session.attempts or [Attempt()], start=1):
        with start_puzzle(config, puzzle) as duel:
            camera.point_at(duel)
            camera.shoot(decided)
            for action, turn in attempt.steps:
                words = {"seconds": turn.elapsed_seconds, "text": turn.text, "reasoning": turn.reasoning}
                decision = decision_shown(duel, action.arguments) | ({} if turn is quoted else words)
                duel.submit(action)
                camera.shoot(decision)
                quoted = turn
        decided = _restart(solver, f"{attempt.failure} Attempt {number + 1}.")
    ending = (
        "Unfinished."
        if not outcome
        else "Solved."
        if outcome.solved
        else _ENDINGS.get(outcome.termination, "Not solved.")
    )
    if outcome and not outcome.solved and session.attempts and session.attempts[-1].failure:
        ending += f" {session.attempts[-1].failure}"
    return {
        "decks": ["", puzzle.title] if solver else [puzzle.title, ""],
        "winner": (solver if outcome.solved else 1 - solver) if outcome else None,
        "ending": ending,
        "last_words": turns[-1].text if turns and turns[-1] is not quoted else "",
        **camera.film(),
    }


def _restart(solver: int, why: str) -> JsonObject:
    empty: JsonObject = {"options": [], "arguments": {}, "seconds": None, "text": "", "reasoning": ""}
    return {"player": solver, "tool": "restart", "hint": "Back to the first position", "answer": why, **empty}
