"""The answers that are worth a try in a search for damage, each named by what it does and not by its index."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import islice
from typing import NamedTuple

from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.decisions import Prompt
from bench.games.ygo.decisions.arrangements import Zones
from bench.games.ygo.decisions.choices import Choice
from bench.games.ygo.decisions.declarations import CardName
from bench.games.ygo.decisions.selections import Selection
from bench.games.ygo.wire import Msg, Spot

_MOST_ANSWERS = 40
_POINTLESS = ("shuffle_hand", "set_monster", "set_spell", "to_main_phase_2", "to_end_phase")


class Move(NamedTuple):
    """It means the same in another line, or with the Deck in another order."""

    kind: Msg
    words: str
    about: Hashable = None


def moves_at(prompt: Prompt, banned: Collection[int], zones_matter: bool) -> dict[Move, JsonObject]:
    """None of them uses a card in the hand whose code is `banned`."""
    if isinstance(prompt, Choice):
        return _choices(prompt, banned)
    if isinstance(prompt, Selection):
        return _selections(prompt, banned)
    if isinstance(prompt, Zones):
        return _zones(prompt, zones_matter)
    answers = [prompt.passive()] if isinstance(prompt, CardName) else islice(prompt.every_answer(), _MOST_ANSWERS)
    return {Move(prompt.kind, repr(answer)): answer for answer in answers}


def _is_banned(spot: Spot | None, banned: Collection[int]) -> bool:
    return spot is not None and spot.location == c.HAND and spot.code in banned


def _card_names(spots: Sequence[Spot | None]) -> list[tuple[int, ...]]:
    """Copies of a card are alike, except on the field, where they are numbered."""
    copies: Counter[tuple[int, ...]] = Counter()
    names: dict[Spot | None, tuple[int, ...]] = {None: ()}
    for spot in sorted(set(filter(None, spots))):
        copies[spot[:3]] += bool(spot.location & c.FIELD)
        names[spot] = (*spot[:3], copies[spot[:3]])
    return [names[spot] for spot in spots]


def _choices(prompt: Choice, banned: Collection[int]) -> dict[Move, JsonObject]:
    options = prompt.options[:1] if prompt.kind == Msg.SELECT_POSITION else prompt.options
    subject = prompt.about.spot.code if prompt.about and prompt.about.spot else 0
    return {
        Move(prompt.kind, option.words, (name, option.effect, subject)): option.arguments
        for option, name in zip(options, _card_names([option.spot for option in options]), strict=True)
        if option.arguments.get("command") not in _POINTLESS
        and option.words not in ("Cancel", "Unselect")
        and not _is_banned(option.spot, banned)
    }


def _selections(prompt: Selection, banned: Collection[int]) -> dict[Move, JsonObject]:
    names = _card_names(prompt.spots)
    allowed = [index for index, spot in enumerate(prompt.spots) if not _is_banned(spot, banned)]
    return {
        Move(prompt.kind, "Select", (prompt.hint, *sorted(names[index] for index in indices))): {"indices": indices}
        for indices in islice(prompt.answers(allowed), _MOST_ANSWERS)
    }


def _zones(prompt: Zones, zones_matter: bool) -> dict[Move, JsonObject]:
    if zones_matter and prompt.count == 1 and prompt.zones[0].location == c.MONSTER_ZONE:
        return {Move(prompt.kind, "Zone", (prompt.hint, zone.sequence)): prompt.answer([zone]) for zone in prompt.zones}
    # This order keeps the Pendulum Zones free.
    return {
        Move(prompt.kind, "Any zone"): prompt.answer(sorted(prompt.zones, key=lambda zone: zone.sequence in (0, 4)))
    }
