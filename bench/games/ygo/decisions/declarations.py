"""Prompts to declare Types, Attributes or a card's name."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from struct import pack

from bench.errors import IllegalAction
from bench.games.chance import Dice
from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.cards import Card, Pool
from bench.games.ygo.decisions.card_filter import declarable, matches
from bench.games.ygo.decisions.prompt import UNANSWERABLE, Prompt, require
from bench.games.ygo.sight import Sight
from bench.games.ygo.wire import Msg, expect

_LISTED_IN_FULL = 200


class Traits(Prompt):
    def __init__(self, kind: Msg, seat: int, count: int, offered: int) -> None:
        races = kind == Msg.ANNOUNCE_RACE
        tool, question = ("announce_race", "Monster Type") if races else ("announce_attribute", "Attribute")
        super().__init__(kind, tool, seat, f"Declare: {question}")
        self._key, self._names = ("races_mask", c.RACE_NAMES) if races else ("attribs_mask", c.ATTRIBUTE_NAMES)
        self._count, self._offered = count, offered
        self._bits = [1 << bit for bit in range(64) if offered >> bit & 1]

    def sole_answer(self) -> JsonObject | None:
        expect(len(self._bits) >= self._count, UNANSWERABLE)
        return self.passive() if len(self._bits) == self._count else None

    def every_answer(self) -> Iterator[JsonObject]:
        return ({self._key: sum(bits)} for bits in combinations(self._bits, self._count))

    def encode(self, arguments: JsonObject) -> bytes:
        mask = arguments[self._key]
        require(not mask & ~self._offered, "that is not a sum of listed values")
        require(mask.bit_count() == self._count, f"declare exactly {self._count}")
        return pack("<Q", mask)

    def sample(self, dice: Dice) -> JsonObject:
        return {self._key: sum(dice.shuffled(self._bits)[: self._count])}

    def passive(self) -> JsonObject:
        return {self._key: sum(self._bits[: self._count])}

    def details(self, sight: Sight) -> JsonObject:
        options = [{self._key: bit, "label": self._names.get(bit, hex(bit))} for bit in self._bits]
        rule = "Pick one." if self._count == 1 else f"Pick exactly {self._count}, and add their values."
        return {"rule": rule, "options": options, "min": self._count, "max": self._count}

    def in_words(self, arguments: JsonObject, sight: Sight) -> str:
        return "Declare " + ", ".join(c.names_of(arguments[self._key], self._names))

    def from_words(self, words: Sequence[str]) -> JsonObject:
        return {self._key: sum(int(word) for word in words)}


class CardName(Prompt):
    def __init__(self, seat: int, program: tuple[int, ...], pool: Pool) -> None:
        super().__init__(Msg.ANNOUNCE_CARD, "announce_card", seat, "Declare a card name")
        self._program, self._pool = program, pool

    @cached_property
    def candidates(self) -> Sequence[Card]:
        return declarable(self._pool, self._program)

    def _card(self, arguments: JsonObject) -> Card:
        given = str(arguments["card_code"]).strip()
        if given.isascii() and given.isdigit() and len(given) < 11:
            card = self._pool.card(int(given))
        else:
            card = next((card for card in self.candidates if card.name.casefold() == given.casefold()), None)
        require(card and matches(card, self._program), f"{given[:80]} cannot be declared here")
        assert card
        return card

    def sole_answer(self) -> JsonObject | None:
        expect(self.candidates, UNANSWERABLE)
        return self.passive() if len(self.candidates) == 1 else None

    def every_answer(self) -> Iterator[JsonObject]:
        return ({"card_code": card.code} for card in self.candidates)

    def encode(self, arguments: JsonObject) -> bytes:
        return pack("<I", self._card(arguments).code)

    def sample(self, dice: Dice) -> JsonObject:
        return {"card_code": dice.pick(self.candidates).code}

    def passive(self) -> JsonObject:
        return {"card_code": self.candidates[0].code}

    def details(self, sight: Sight) -> JsonObject:
        if len(self.candidates) > _LISTED_IN_FULL:
            rule = (
                f"Give the passcode or exact name of any of the {len(self.candidates):,} cards that the effect allows."
            )
            return {"rule": rule}
        return {
            "rule": "Pick one.",
            "options": [{"card_code": each.code, "label": each.name} for each in self.candidates],
        }

    def in_words(self, arguments: JsonObject, sight: Sight) -> str:
        return f"Declare {self._card(arguments).name}"

    def from_words(self, words: Sequence[str]) -> JsonObject:
        try:  # Any sentence could be a name, so only a card that can be declared counts as an answer.
            return {"card_code": self._card({"card_code": " ".join(words)}).code}
        except IllegalAction:
            raise ValueError(words) from None
