"""Positions from a duel between bots on the starter decks, with nothing of the opponent's left hidden."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from bench.games.chance import Dice
from bench.games.ygo import constants as c
from bench.games.ygo.bots import greedy_bot, passive_bot
from bench.games.ygo.core import CoreBuild
from bench.games.ygo.decks import Deck, load_decks
from bench.games.ygo.duel import Duel
from bench.games.ygo.field import CardState, SideState
from bench.games.ygo.puzzles.position import Monster, Position, Side, Spell
from bench.games.ygo.starter import starter_pool
from bench.games.ygo.wire import Msg

DECKS = ("carnival", "foundry", "marsh")
_LAST_TURN = 14
_FEWEST_CARDS = 3
_DECK_KEPT = 8
"""Few enough to list in the objective."""


@cache
def _deck(name: str) -> Deck:
    return load_decks([str(starter_pool().presets[name])], "starter")[1][0]


def harvest(build: CoreBuild, deck: str, dice: Dice) -> list[Position]:
    """The start of each turn of `deck` in which it faces a monster, and has several cards to play."""
    seat, seed, rival = dice.below(2), dice.below(2**32), _deck(dice.pick(DECKS))
    decks = [rival, _deck(deck)] if seat else [_deck(deck), rival]
    with Duel.between(build, starter_pool(), decks, seed) as duel:
        positions = [
            Position(difficulty=1, solver=_solver(own, _deck(deck), dice), opponent=_opponent(other))
            for own, other in _turn_starts(duel, seat, seed, dice)
            if other.cards(c.MONSTER_ZONE) and own.life_points
        ]
    return [position for position in positions if _playable_cards(position.solver) >= _FEWEST_CARDS]


def _turn_starts(duel: Duel, seat: int, seed: int, dice: Dice) -> Iterator[tuple[SideState, SideState]]:
    turn, resting = 0, False
    while (prompt := duel.prompt) and duel.turn <= _LAST_TURN:
        if prompt.kind == Msg.SELECT_IDLECMD and duel.turn > turn:
            # `greedy` spends every card at once. A turn off now and then leaves it a hand to combine.
            turn, resting = duel.turn, prompt.seat == seat and dice.below(3) == 0
            if prompt.seat == seat:
                yield duel.field().sides[seat], duel.field().sides[1 - seat]
        duel.submit((passive_bot if resting and prompt.seat == seat else greedy_bot)(duel, seed))


def _playable_cards(side: Side) -> int:
    hand = filter(None, map(starter_pool().card, set(side.hand)))
    return len(side.monsters) + sum(not card.type & c.TRAP for card in hand)


def _solver(side: SideState, deck: Deck, dice: Dice) -> Side:
    def codes(location: int) -> list[int]:
        return [card.code for card in side.cards(location)]

    seen = [code for place in side.piles for card in side.cards(place) for code in (card.code, *card.materials)]
    return Side(
        life_points=side.life_points,
        monsters=_monsters(side, reveal=False),
        spells=_spells(side),
        hand=codes(c.HAND),
        deck=dice.shuffled((Counter(deck.main) - Counter(seen)).elements())[:_DECK_KEPT],
        graveyard=codes(c.GRAVEYARD),
        extra_deck=sorted({card.code for card in side.cards(c.EXTRA_DECK) if not card.face_up}),
        face_up_extra_deck=[card.code for card in side.cards(c.EXTRA_DECK) if card.face_up],
    )


def _opponent(side: SideState) -> Side:
    """Only its field matters, since it never activates a card."""
    spells = [spell for spell in _spells(side) if spell.position == "face-up"]
    return Side(life_points=side.life_points, monsters=_monsters(side, reveal=True), spells=spells)


def _monsters(side: SideState, reveal: bool) -> list[Monster]:
    return [
        Monster(
            code=card.code,
            zone=zone,
            position="attack" if card.position == c.FACE_UP_ATTACK else "defense" if card.face_up or reveal else "set",
            materials=list(card.materials),
            counters=_counters(card),
        )
        for zone, card in enumerate(side.piles[c.MONSTER_ZONE])
        if card
    ]


def _spells(side: SideState) -> list[Spell]:
    return [
        Spell(code=card.code, zone=zone, position="face-up" if card.face_up else "set", counters=_counters(card))
        for zone, card in enumerate(side.piles[c.SPELL_ZONE])
        if card
    ]


def _counters(card: CardState) -> int:
    return sum(number for _, number in card.counters)
