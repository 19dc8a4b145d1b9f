"""What the duel viewer shows of a try: its attempts, one after another."""

from collections.abc import Iterator, Sequence

from bench.games.protocol import JsonObject
from bench.games.sheet import Result
from bench.games.spending import ModelCall
from bench.games.ygo.camera import Camera, PublicCamera
from bench.games.ygo.decisions import TOOLS
from bench.games.ygo.frames import decision_shown
from bench.games.ygo.puzzles.journal import TryJournal
from bench.games.ygo.puzzles.record import SolverTurn
from bench.games.ygo.puzzles.replay import session_for, start_puzzle, turns_of
from bench.games.ygo.puzzles.session import Attempt, Session
from bench.games.ygo.puzzles.sets import puzzle_from
from bench.games.ygo.record import CallLine
from bench.games.ygo.workings import Workings

_ENDINGS = {
    "tool_budget_exhausted": "Not solved: the tool calls ran out.",
    "model_stopped_without_tool_call": "Not solved: the solver stopped calling tools.",
    "model_surrender": "Not solved: the solver sent no plan.",
    "gave_up": "Not solved: the attempts ran out.",
}


def frames_of_try(journal: TryJournal, public: bool = False) -> JsonObject:
    """If `public`, it holds only what both sides of the table know."""
    config, outcome, turns = journal.config, journal.outcome, journal.turns()
    puzzle, solver = puzzle_from(config.puzzle)[0], config.perspective
    pending = Workings()
    with session_for(config, puzzle) as session:
        workings = iter(list(_workings(journal, session, pending)))
    camera, attempts, quoted = PublicCamera() if public else Camera(), session.attempts or [Attempt()], None
    for number, attempt in enumerate(attempts):
        restart = None
        if number and public:
            restart = _restart(solver, f"Attempt {number + 1}.")
        elif number:
            failure = attempts[number - 1].failure
            restart = _restart(solver, f"{failure} Attempt {number + 1}.") | next(workings) | {"failure": failure}
        with start_puzzle(config, puzzle) as duel:
            camera.point_at(duel)
            (camera.shoot_as_set_up if isinstance(camera, PublicCamera) else camera.shoot)(restart)
            for action, turn in attempt.steps:
                decision = None if public else decision_shown(duel, action.arguments) | next(workings)
                duel.submit(action)
                camera.shoot(decision)
                quoted = turn
    failure = "" if public else attempts[-1].failure
    ending = "Unfinished."
    if outcome:
        lost = f"{_ENDINGS.get(outcome.termination, 'Not solved.')} {failure}".strip()
        ending = "Solved." if outcome.solved else lost
    return {
        "decks": ["", puzzle.title] if solver else [puzzle.title, ""],
        "winner": (solver if outcome.solved else 1 - solver) if outcome else None,
        "ending": ending,
        "over": outcome is not None,
        "public": public,
        "solver": solver,
        "failure": failure,
        "last_words": turns[-1].text if turns and turns[-1] is not quoted and not public else "",
        "afterword": None if public else {"player": solver, **pending.take()},
        **camera.film(),
    }


def _workings(journal: TryJournal, session: Session, pending: Workings) -> Iterator[JsonObject]:
    """Plays the try. Yields those of each decision and restart, and leaves in `pending` what came after the last."""
    planned = journal.config.mode == "bulk"
    for turn, spent in zip(turns_of(journal, session), _spending(journal), strict=True):
        before = _frames_made(session)
        if planned and session.attempts:
            yield pending.take()
            before += 1
        results, message = session.hear(turn)
        pending.say(turn.text, turn.reasoning, turn.elapsed_seconds)
        pending.spent += spent
        made = _frames_made(session) - before
        if planned:
            yield from (pending.take() for _ in range(made))
        else:
            yield from _of_calls(turn, results, made, pending)
            if message:
                pending.refuse("", None, message)


def _of_calls(turn: SolverTurn, results: Sequence[Result], made: int, pending: Workings) -> Iterator[JsonObject]:
    """Nothing is carried out after a refusal, so the calls that `made` frames are the first that could."""
    for call, result in zip(turn.tool_calls, results, strict=True):
        if made and (call.name in TOOLS or call.name == "restart"):
            made -= 1
            yield pending.take()
        elif result.is_error:
            pending.refuse(call.name, call.arguments, result.text.partition("\n\n")[0])
        else:
            pending.look_up(call.name, call.arguments)


def _frames_made(session: Session) -> int:
    """After the first position."""
    return max(len(session.attempts) - 1, 0) + sum(len(attempt.steps) for attempt in session.attempts)


def _spending(journal: TryJournal) -> Iterator[list[ModelCall]]:
    """The model calls that led to each turn. An agent program's are for a whole run, and belong to no one turn."""
    calls: list[ModelCall] = []
    for line in journal.lines:
        if isinstance(line, CallLine) and journal.config.provider.wiring != "agent":
            calls.append(line.call)
        elif isinstance(line, SolverTurn):
            yield calls
            calls = []


def _restart(solver: int, why: str) -> JsonObject:
    empty: JsonObject = {"options": [], "arguments": {}, "seconds": None, "text": "", "reasoning": ""}
    return {"player": solver, "tool": "restart", "hint": "Back to the first position", "answer": why, **empty}
