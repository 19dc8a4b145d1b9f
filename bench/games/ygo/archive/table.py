"""The viewer's table and cards, from logged observations."""

from collections.abc import Sequence

from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.archive.shapes import Card, Message, Named, Observation, Side

_FLAGS = {name.lower().replace("-", "_"): name for name in c.TYPE_NAMES.values()}
_COUNTS = {"lp", "deck_count", "hand_count", "extra_deck_count"}
_FACE_DOWN = ("face_down", "pos_0xa")
"""The second is how a Set Spell or Trap is logged."""
_SHUFFLES = ("MSG_SWAP", "MSG_SHUFFLE_SET_CARD")


class LoggedTable:
    """An observation hides the other seat's cards, so they come from that seat's own last one while none has moved."""

    def __init__(self) -> None:
        self.cards: dict[str, JsonObject] = {}
        self.sides: list[JsonObject] = [{}, {}]
        self._known: dict[tuple[int, int], Sequence[Card | None]] = {}

    def name_of(self, code: int | None) -> str:
        return str(self.cards.get(str(code), {}).get("name", f"card {code}")) if code else "a card"

    def hear(self, message: Message) -> None:
        if message.msg_name in _SHUFFLES:
            self._known.clear()
        if message.msg_name == "MSG_DRAW" and message.player is not None:
            self._known.pop((message.player, c.HAND), None)
        for place in filter(None, (message.previous, message.current)):
            self._known.pop((place.con, place.loc), None)

    def observe(self, observation: Observation) -> None:
        state, seat = observation.state, observation.player
        self._known |= {(seat, location): cards for location, cards in _private_piles(state.you).items()}
        sides = [self._side(state.you, seat), self._side(state.opponent, 1 - seat)]
        self.sides = sides[::-1] if seat else sides
        for link in state.chain:
            self._learn(link)

    def _side(self, side: Side, seat: int) -> JsonObject:
        piles = {
            location: self._pile(self._uncovered(seat, location, cards), location)
            for location, cards in _private_piles(side).items()
        }
        graveyard, banished = self._pile(side.graveyard, c.GRAVEYARD), self._pile(side.banished, c.BANISHED)
        return {
            **side.model_dump(include=_COUNTS),
            "grave_count": len(graveyard),
            "banished_count": len(banished),
            "monster_zone": (piles[c.MONSTER_ZONE] + [None] * 7)[:7],
            "spell_trap_zone": (piles[c.SPELL_ZONE] + [None] * 5)[:5],
            "field_zone": self._card(side.field_zone, c.SPELL_ZONE),
            "pendulum_zone": [None, None],
            "hand": [card for card in piles[c.HAND] if card and "code" in card],
            "extra_deck": [card for card in piles[c.EXTRA_DECK] if card and "code" in card],
            "graveyard": [card or {"hidden": True} for card in graveyard],
            "banished": [card or {"hidden": True} for card in banished],
        }

    def _uncovered(self, seat: int, location: int, cards: Sequence[Card | None]) -> Sequence[Card | None]:
        known = self._known.get((seat, location), ())
        if len(known) != len(cards):
            return cards
        if not location & c.FIELD:
            return known
        return [own if card and card.face_down and own else card for card, own in zip(cards, known, strict=True)]

    def _pile(self, cards: Sequence[Card | None], location: int) -> list[JsonObject | None]:
        return [self._card(card, location) for card in cards]

    def _card(self, card: Card | None, location: int) -> JsonObject | None:
        if card is None or card.empty:
            return None
        shown: JsonObject = {"code": self._learn(card)} if card.code else {"hidden": True}
        is_down = card.position.startswith(_FACE_DOWN) or not card.code
        if location == c.MONSTER_ZONE:
            shown["position"] = "face-down " * is_down + ("defense" if "defense" in card.position else "attack")
            shown |= card.model_dump(include={"attack", "defense"}, exclude_none=True)
        elif location in (c.SPELL_ZONE, c.BANISHED):
            shown["position"] = "face-down" if is_down else "face-up"
        if card.overlay:
            shown["materials"] = [{"code": self._learn(each)} for each in card.overlay if each.code]
        if card.counters:
            shown["counters"] = {f"Counter {kind}": count for kind, count in card.counters.items()}
        return shown

    def _learn(self, card: Named) -> int | None:
        if card.code:
            blank = {"code": card.code, "name": card.name or f"card {card.code}", "types": [], "text": ""}
            printed = self.cards.setdefault(str(card.code), blank)
            printed["text"] = printed["text"] or card.desc or ""
            if isinstance(card, Card) and not printed["types"]:
                printed |= _printed(card)
        return card.code


def _private_piles(side: Side) -> dict[int, Sequence[Card | None]]:
    return {
        c.HAND: side.hand,
        c.EXTRA_DECK: side.extra_deck,
        c.MONSTER_ZONE: side.monster_zone,
        c.SPELL_ZONE: side.spell_trap_zone,
    }


def _printed(card: Card) -> JsonObject:
    types = [name for flag, name in _FLAGS.items() if flag in card.type_flags]
    if "Monster" not in types:
        return {"types": types}
    # YGO-Bench leaves a Pendulum Monster's scales packed into its Level.
    grade = {"link": card.link} if "Link" in types else {"rank": card.rank} if "Xyz" in types else {"level": card.level}
    figures = {
        "attack": card.attack if card.base_attack is None else card.base_attack,
        "defense": None if "Link" in types else card.defense if card.base_defense is None else card.base_defense,
    }
    return {
        "types": types,
        "attribute": _joined(card.attribute),
        "race": _joined(card.race).replace("_", " ").title(),
        **{key: value & 0xFF for key, value in grade.items()},
        **{key: value if value >= 0 else "?" for key, value in figures.items() if value is not None},
    }


def _joined(names: str | list[str]) -> str:
    return names if isinstance(names, str) else "/".join(names)
