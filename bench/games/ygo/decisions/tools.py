"""The response tools, with YGO-Bench's names and arguments. A docstring here is what a model reads."""

import json
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bench.errors import MalformedAction
from bench.games.protocol import JsonObject

IdleName = Literal[
    "summon", "sp_summon", "repos", "set_monster", "set_spell", "activate",
    "to_battle_phase", "to_end_phase", "shuffle_hand",
]  # fmt: skip
BattleName = Literal["activate", "attack", "to_main_phase_2", "to_end_phase"]


class Arguments(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class IdleCommand(Arguments):
    """Take a Main Phase action. `index` counts within the command."""

    command: IdleName
    index: int = 0


class BattleCommand(Arguments):
    """Take a Battle Phase action. `index` counts within the command."""

    command: BattleName
    index: int = 0


class YesOrNo(Arguments):
    """Answer the question."""

    accept: bool


class OneOf(Arguments):
    """Pick one of the listed options."""

    index: int


class OneOrNone(Arguments):
    """Pick one of the listed options, or null where that is listed."""

    index: int | None


class Cards(Arguments):
    """Pick cards by their listed indices, or cancel where that is allowed."""

    indices: list[int] = Field(default=[], max_length=255)
    cancel: bool = False


class Sum(Arguments):
    """Pick cards by their listed indices, so that their values make the total."""

    indices: list[int] = Field(max_length=255)


class Counters(Arguments):
    """Say how many counters to remove from each listed card, in order."""

    counts: list[int] = Field(max_length=255)


class Order(Arguments):
    """Give each listed card its new place, where 0 is the top or the first; null keeps the order."""

    ordering: list[int] | None = Field(max_length=255)


class Place(Arguments):
    player: int
    location: Literal[4, 8, "monster_zone", "spell_zone", "pendulum_zone"]
    sequence: int


class Places(Arguments):
    """Pick zones from those listed."""

    places: list[Place] = Field(max_length=32)


class Position(Arguments):
    """Pick a battle position: 1 attack, 2 face-down attack, 4 defense, 8 face-down defense."""

    position: int


class Races(Arguments):
    """Declare Monster Types, as the sum of their listed values."""

    races_mask: int


class Attributes(Arguments):
    """Declare Attributes, as the sum of their listed values."""

    attribs_mask: int


class CardName(Arguments):
    """Declare a card, by its passcode or its exact name."""

    card_code: int | str


class Hand(Arguments):
    """Play rock-paper-scissors: 1 scissors, 2 rock, 3 paper."""

    hand: int


TOOLS: dict[str, type[Arguments]] = {
    "select_idlecmd": IdleCommand,
    "select_battlecmd": BattleCommand,
    "select_effectyn": YesOrNo,
    "select_yesno": YesOrNo,
    "select_option": OneOf,
    "announce_number": OneOf,
    "select_chain": OneOrNone,
    "select_unselect_card": OneOrNone,
    "select_card": Cards,
    "select_card_codes": Cards,
    "select_tribute": Cards,
    "select_sum": Sum,
    "select_counter": Counters,
    "sort_card": Order,
    "select_place": Places,
    "select_position": Position,
    "announce_race": Races,
    "announce_attribute": Attributes,
    "announce_card": CardName,
    "rock_paper_scissors": Hand,
}


def checked_arguments(tool: str, arguments: object) -> JsonObject:
    """The tool's own arguments, with defaults filled in."""
    if isinstance(arguments, dict):
        arguments = {name: _unquoted(value) for name, value in arguments.items()}
        # A remark is harmless, but ignoring what was sent in place of `index` would play a move that nobody meant.
        guessing = (
            "command" in arguments and "index" not in arguments and not str(arguments["command"]).startswith("to_")
        )
        for name in arguments.keys() - TOOLS[tool].model_fields.keys():
            if guessing or not isinstance(arguments[name], str):
                raise MalformedAction(
                    f"{tool} has no argument {name!r:.40}; it takes {', '.join(TOOLS[tool].model_fields)}"
                )
    try:
        return TOOLS[tool].model_validate(arguments).model_dump()
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(step) for step in first["loc"][:3]) or "the arguments"
        raise MalformedAction(f"{tool}: {place}: {first['msg']}") from None


def _unquoted(value: object) -> object:
    """Some models send "2", "true" or "[0, 1]" for 2, true or [0, 1]. A word stays a word."""
    if isinstance(value, list):
        return [_unquoted(item) if isinstance(item, str) else item for item in value]
    if isinstance(value, str) and len(value) < 1000:
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
