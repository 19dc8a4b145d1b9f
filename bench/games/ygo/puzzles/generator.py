"""Fresh puzzles from a seed. Each duel gives at most one, and depends on nothing but the seed and its number."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial

from bench.errors import LadderError
from bench.games.chance import Dice
from bench.games.protocol import Action
from bench.games.ygo.bots import greedy_bot, random_bot
from bench.games.ygo.core import CoreBuild, current_build
from bench.games.ygo.decisions import Prompt
from bench.games.ygo.decisions.choices import Choice
from bench.games.ygo.duel import Duel
from bench.games.ygo.puzzles.generated import Entry, Step
from bench.games.ygo.puzzles.harvest import DECKS, harvest
from bench.games.ygo.puzzles.play import PuzzleDuel
from bench.games.ygo.puzzles.position import Position
from bench.games.ygo.puzzles.puzzle import Puzzle
from bench.games.ygo.puzzles.search import Line, Search, with_life_points
from bench.games.ygo.sight import Sight
from bench.games.ygo.starter import starter_pool

GREEDY_TRIES = 5
RANDOM_TRIES = 200
MOST_RANDOM_WINS = 4
_LEAST_DAMAGE = 1000
_SHORTEST_LINE = 6
_LENGTH_GRADES = (10, 13, 16, 19, 23, 27, 32)
_DUELS_FOR_A_PUZZLE = 30

Spread = Callable[[Callable[[int], Entry | None], Sequence[int]], AbstractContextManager[Iterator[Entry | None]]]
"""Maps work over numbers, and answers in order."""


def _on_one_core(work: Callable[[int], Entry | None], numbers: Sequence[int]) -> nullcontext[Iterator[Entry | None]]:
    return nullcontext(map(work, numbers))


def generate(count: int, seed: int, spread: Spread = _on_one_core) -> Iterator[Entry]:
    """No deck gets much over its third of the puzzles."""
    most_for_a_deck = count // len(DECKS) + 1 + count // 20
    by_deck: Counter[int] = Counter()
    with spread(partial(puzzle_from_duel, seed), range(_DUELS_FOR_A_PUZZLE * (count + 5))) as entries:
        for number, entry in enumerate(entries):
            if entry and by_deck[deck := number % len(DECKS)] < most_for_a_deck:
                by_deck[deck] += 1
                yield entry
                if by_deck.total() == count:
                    return
    raise LadderError(f"this seed gave only {by_deck.total()} of {count} puzzles; try another")


def puzzle_from_duel(seed: int, number: int) -> Entry | None:
    build, dice = current_build(), Dice(seed, number)
    positions = harvest(build, DECKS[number % len(DECKS)], dice)
    if not positions:
        return None
    position = dice.pick(positions)
    line = Search(build, position).best_line(dice)
    if line.damage < _LEAST_DAMAGE or len(line.actions) < _SHORTEST_LINE:
        return None
    position = with_life_points(position, line.damage)
    puzzle = position.puzzle()
    if any(bot_wins(build, puzzle, greedy_bot, each) for each in range(GREEDY_TRIES)):
        return None
    if not _wins_whatever_is_drawn(build, position, line):
        return None
    wins = 0
    for each in range(RANDOM_TRIES):
        wins += bot_wins(build, puzzle, random_bot, each)
        if wins > MOST_RANDOM_WINS:
            return None
    position = position.model_copy(update={"difficulty": grade(len(line.actions), wins)})
    puzzle = position.puzzle()
    if not (steps := _winning_steps(build, puzzle, line.actions)):
        return None
    rate = wins / RANDOM_TRIES
    return Entry(id=puzzle.id, line_length=len(steps), random_win_rate=rate, position=position, line=steps)


def grade(line_length: int, random_wins: int) -> int:
    """From 1 to 8 for the length, 2 more if random play never won, and 1 more if it won once."""
    return 1 + sum(line_length >= length for length in _LENGTH_GRADES) + max(0, 2 - random_wins)


def bot_wins(build: CoreBuild, puzzle: Puzzle, bot: Callable[[Duel, int], Action], seed: int) -> bool:
    with closing(PuzzleDuel(build, starter_pool(), puzzle)) as duel:
        # No starter card deals damage to the opponent outside battle.
        while duel.prompt and duel.phase not in ("main2", "end"):
            duel.submit(bot(duel, seed))
        return duel.solved


def _wins_whatever_is_drawn(build: CoreBuild, position: Position, line: Line) -> bool:
    """With each card of the Deck on top in turn."""
    deck = position.solver.deck
    for top in range(1, len(deck)):
        solver = position.solver.model_copy(update={"deck": deck[top:] + deck[:top]})
        search = Search(build, position.model_copy(update={"solver": solver}))
        if search.follow(line.moves, use_draws=True).damage < line.damage:
            return False
    return True


def _winning_steps(build: CoreBuild, puzzle: Puzzle, actions: Sequence[Action]) -> list[Step]:
    """Empty unless the actions win on a fresh duel, the last of them dealing the blow."""
    steps = []
    with closing(PuzzleDuel(build, starter_pool(), puzzle)) as duel:
        for action in actions:
            if not duel.prompt:
                return []
            words = _in_words(duel.prompt, action, duel.sight(duel.solver))
            steps.append(Step(tool=action.tool, arguments=action.arguments, words=words))
            duel.submit(action)
        return steps if duel.solved else []


def _in_words(prompt: Prompt, action: Action, sight: Sight) -> str:
    answer = prompt.in_words(action.arguments, sight)
    if "command" in action.arguments:
        return answer
    if isinstance(prompt, Choice) and prompt.about and prompt.about.spot:
        return f"{prompt.about._replace(effect=None).label(sight)}: {answer}"
    return f"{prompt.headline(sight)}: {answer.removeprefix('Select ')}"
