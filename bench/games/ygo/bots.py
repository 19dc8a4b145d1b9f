"""The baseline bots. Verification replays them, so their choices are frozen: a changed bot needs a new name."""

from collections.abc import Callable

from bench.games.chance import Dice
from bench.games.protocol import Action
from bench.games.ygo.duel import Duel
from bench.games.ygo.greedy import greedy_answer


def _dice(duel: Duel, seed: int) -> Dice:
    assert duel.prompt
    seat = duel.prompt.seat
    return Dice(2 * seed + seat, duel.decisions[seat])


def passive_bot(duel: Duel, seed: int) -> Action:
    assert duel.prompt
    return Action(duel.prompt.tool, duel.prompt.passive())


def random_bot(duel: Duel, seed: int) -> Action:
    assert duel.prompt
    return Action(duel.prompt.tool, duel.prompt.sample(_dice(duel, seed)))


def greedy_bot(duel: Duel, seed: int) -> Action:
    assert duel.prompt
    return Action(duel.prompt.tool, greedy_answer(duel, duel.prompt, _dice(duel, seed)))


BOTS: dict[str, Callable[[Duel, int], Action]] = {"passive": passive_bot, "random": random_bot, "greedy": greedy_bot}
