"""From a seed to a dealt duel, as YGO-Bench derives it. The core itself never shuffles at the start."""

from collections.abc import Sequence
from random import Random

from bench.games.ygo import constants as c
from bench.games.ygo.cards import Pool
from bench.games.ygo.core.interface import Core, CoreBuild, CoreOptions
from bench.games.ygo.decks import Deck

SHUFFLE = "ygobench-main-deck-shuffle-v1"


def deal(build: CoreBuild, pool: Pool, decks: Sequence[Deck], seed: int) -> Core:
    bits, shuffles = Random(seed).getrandbits, Random(f"{SHUFFLE}:{seed}")
    core = build.new_duel(pool, CoreOptions((bits(64), bits(64), bits(64), bits(64))))
    try:
        for seat, deck in enumerate(decks):
            main = list(deck.main)
            Random(shuffles.getrandbits(64)).shuffle(main)
            for code in main:
                core.add_card(seat, code, c.DECK)
            for code in reversed(deck.extra):
                core.add_card(seat, code, c.EXTRA_DECK)
    except BaseException:
        core.close()
        raise
    return core
