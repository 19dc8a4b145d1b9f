"""Names of players, cards, places and effects, from one viewer's side of the table."""

from dataclasses import dataclass

from bench.games.ygo import constants as c
from bench.games.ygo.cards import Pool
from bench.games.ygo.phrases import GENERIC, PHRASES
from bench.games.ygo.wire import Spot

ONLOOKER = 2
"""A viewer who sits in neither seat, and knows only what both players know."""

_PILES = {
    c.DECK: "Deck",
    c.HAND: "hand",
    c.GRAVEYARD: "Graveyard",
    c.BANISHED: "banishment",
    c.EXTRA_DECK: "Extra Deck",
}


@dataclass(frozen=True)
class Names:
    pool: Pool
    viewer: int | None
    """A seat, `ONLOOKER`, or None for a spectator of the finished duel, who sees everything."""

    @property
    def seated(self) -> bool:
        return self.viewer in (0, 1)

    def owns(self, seat: int) -> bool:
        return self.viewer is None or self.viewer == seat

    def does(self, seat: int, verb: str) -> str:
        """Such as "You draw" or "Opponent draws"."""
        if seat == self.viewer:
            return f"You {verb}"
        return f"{'Opponent' if self.seated else f'Player {seat + 1}'} {verb}s"

    def whose(self, seat: int) -> str:
        return f"Player {seat + 1}'s" if not self.seated else "your" if seat == self.viewer else "opponent's"

    def card(self, code: int) -> str:
        if not code:
            return "a hidden card"
        card = self.pool.card(code)
        return card.name if card else f"card {code}"

    def counter(self, kind: int) -> str:
        return self.pool.counter_name(kind) or f"counter {kind:#x}"

    def place(self, spot: Spot) -> str:
        """A zone has the number that `select_place` uses. A pile's order is never told."""
        if spot.location & c.MATERIAL:
            if not spot.location & c.MONSTER_ZONE:  # Their monster has already left the field.
                return f"{self.whose(spot.seat)} Xyz Materials"
            return f"the materials in {self.place(spot._replace(location=spot.location ^ c.MATERIAL))}"
        if spot.location == c.MONSTER_ZONE:
            zone = f"{'Extra ' if spot.sequence > 4 else ''}Monster Zone {spot.sequence}"
        elif spot.location == c.SPELL_ZONE:
            zone = "Field Zone" if spot.sequence == c.FIELD_ZONE_SEQUENCE else f"Spell & Trap Zone {spot.sequence}"
        else:
            zone = _PILES.get(spot.location, "cards outside the duel")
        return f"{self.whose(spot.seat)} {zone}"

    def phrase(self, description: int) -> str:
        """A card's own string (its code above the low 20 bits), or a stock one; empty if neither is known."""
        card, index = self.pool.card(description >> 20), description & 0xFFFFF
        if card:
            return card.strings[index].strip() if index < len(card.strings) else ""
        return PHRASES.get(description, "")

    def effect(self, description: int, code: int = 0) -> str:
        """Never blank where a card is known: many effects have no label, and then its text has to do."""
        phrase, card = self.phrase(description), self.pool.card(description >> 20 or code)
        if (phrase and description not in GENERIC) or not card:
            return phrase
        return " ".join(f"{phrase} {card.text}".split())
