"""The table as JSON, with the keys of YGO-Bench's observations."""

from collections.abc import Callable, Iterator

from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.field import SideState
from bench.games.ygo.sight import Sight


def side_view(sight: Sight, seat: int) -> JsonObject:
    side = sight.field.sides[seat]

    def pile(location: int) -> list[JsonObject | None]:
        return [sight.card(seat, location, state) for state in side.piles[location]]

    return side_of_piles(side, pile)


def side_of_piles(side: SideState, pile: Callable[[int], list[JsonObject | None]]) -> JsonObject:
    """`pile` gives a location's cards as the viewer sees them."""

    def visible(location: int) -> list[JsonObject]:
        """The counts tell of the rest."""
        return [card for card in pile(location) if card and "hidden" not in card]

    spells = pile(c.SPELL_ZONE)
    return {
        "lp": side.life_points,
        "deck_count": side.deck_count,
        "hand_count": len(side.piles[c.HAND]),
        "grave_count": len(side.piles[c.GRAVEYARD]),
        "banished_count": len(side.piles[c.BANISHED]),
        "extra_deck_count": len(side.piles[c.EXTRA_DECK]),
        "extra_pendulum_count": side.face_up_extra_count,
        "monster_zone": pile(c.MONSTER_ZONE),
        "spell_trap_zone": spells[:5],
        "field_zone": spells[c.FIELD_ZONE_SEQUENCE],
        # Zones 6 and 7 exist only under older rules; today the outer Spell & Trap Zones serve.
        "pendulum_zone": [spells[old] or _if_pendulum(spells[outer]) for old, outer in ((6, 0), (7, 4))],
        "hand": visible(c.HAND),
        "graveyard": pile(c.GRAVEYARD),
        "banished": pile(c.BANISHED),
        "extra_deck": visible(c.EXTRA_DECK),
    }


def _if_pendulum(card: JsonObject | None) -> JsonObject | None:
    return card if card and "scale" in card else None


def chain_view(sight: Sight) -> list[JsonObject]:
    names = sight.names
    return [
        {
            "code": link.code,
            "name": names.card(link.code),
            "player": link.seat,
            "effect": names.phrase(link.description),
        }
        for link in sight.field.chain
    ]


def codes_in(value: object) -> Iterator[int]:
    """Every card that a view names."""
    if isinstance(value, dict) and "code" in value:
        yield value["code"]
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from codes_in(part)
