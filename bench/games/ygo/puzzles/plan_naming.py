"""A step of a plan may name cards, since whoever writes it has not seen the lists that indices refer to."""

from collections.abc import Callable, Sequence

from bench.errors import IllegalAction, MalformedAction
from bench.games.protocol import JsonObject
from bench.games.ygo.cards import Pool
from bench.games.ygo.decisions import Prompt
from bench.games.ygo.decisions.choices import Choice
from bench.games.ygo.decisions.selections import Selection
from bench.games.ygo.wire import Spot

_KEYS = ("card", "cards")


def names_cards(arguments: JsonObject) -> bool:
    return any(arguments.get(key) is not None for key in _KEYS)


def by_index(prompt: Prompt, arguments: JsonObject, pool: Pool, code_of: Callable[[Spot], int]) -> JsonObject:
    """The arguments, with indices for names. `code_of` gives 0 for a hidden card, so no name can find one."""
    rest = {key: value for key, value in arguments.items() if key not in _KEYS}
    if not names_cards(arguments):
        return rest
    given = next(arguments[key] for key in _KEYS if arguments.get(key) is not None)
    names = given if isinstance(given, list) else [given]

    def first(name: object, spots: Sequence[Spot | None]) -> int:
        wanted = " ".join(str(name).split()).casefold()
        for index, spot in enumerate(spots):
            card = pool.card(code_of(spot)) if spot else None
            if card and wanted in (card.name.casefold(), str(card.code)):
                return index
        raise IllegalAction(f"{str(name)[:80]!r} is not among the cards on offer")

    if isinstance(prompt, Selection):
        left: list[Spot | None] = list(prompt.spots)
        indices = []
        for name in names:
            indices.append(first(name, left))
            left[indices[-1]] = None
        return rest | {"indices": indices}
    if not isinstance(prompt, Choice) or not any(option.spot for option in prompt.options):
        return rest  # Such as a position or a zone "for" the card: the name is a remark.
    if len(names) != 1:
        raise MalformedAction("this decision takes one card at a time")
    options = [option for option in prompt.options if option.arguments.get("command") == rest.get("command")]
    # An index that fits the name tells two copies, or two effects of one card, apart.
    options.sort(key=lambda option: option.arguments.get("index") != rest.get("index"))
    return rest | options[first(names[0], [option.spot for option in options])].arguments
