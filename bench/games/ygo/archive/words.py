"""A log's messages and answers, in the viewer's words."""

from collections.abc import Callable

from bench.games.protocol import JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.archive.shapes import Call, Choice, Message, Place, Question, Turn

_TOLD = {
    "MSG_NEW_TURN": ("turn", "{who} begins a turn"),
    "MSG_DRAW": ("draw", "{who} draws {count}"),
    "MSG_SUMMONING": ("summon", "{who} Normal Summons {card}"),
    "MSG_SPSUMMONING": ("special_summon", "{who} Special Summons {card}"),
    "MSG_FLIPSUMMONING": ("flip_summon", "{who} Flip Summons {card}"),
    "MSG_SET": ("set", "{who} Sets {card}"),
    "MSG_POS_CHANGE": ("position", "{who} changes the position of {card}"),
    "MSG_CHAINING": ("activate", "{who} activates {card}"),
    "MSG_CHAIN_SOLVED": ("resolve", "Chain Link {link} resolves"),
    "MSG_CHAIN_NEGATED": ("negate", "Chain Link {link} is negated"),
    "MSG_CHAIN_DISABLED": ("negate", "Chain Link {link} is negated"),
    "MSG_ATTACK": ("attack", "{who} attacks"),
    "MSG_DAMAGE": ("damage", "{who} takes {amount} damage"),
    "MSG_RECOVER": ("recover", "{who} gains {amount} LP"),
    "MSG_PAY_LPCOST": ("pay", "{who} pays {amount} LP"),
    "MSG_MOVE": ("move", "{card} {goes}"),
}
_GOES = {
    c.GRAVEYARD: "goes to the Graveyard",
    c.BANISHED: "is banished",
    c.HAND: "goes to the hand",
    c.DECK: "goes to the Deck",
    c.EXTRA_DECK: "goes to the Extra Deck",
}
_COMMANDS = {
    "sp_summon": "Special Summon",
    "repos": "Change the position of",
    "set_monster": "Set",
    "set_spell": "Set",
    "attack": "Attack with",
}


def event_of(message: Message, name_of: Callable[[int | None], str]) -> JsonObject | None:
    goes = _GOES.get(message.current.loc) if message.current else None
    if message.msg_name not in _TOLD or (message.msg_name == "MSG_MOVE" and not goes):
        return None
    (event, words), seat = _TOLD[message.msg_name], _seat(message)
    facts = {"count": message.count, "amount": message.amount, "link": message.chain_count, "goes": goes}
    text = words.format(who=f"Player {seat + 1}", card=name_of(message.code), **facts)
    return {"event": event, "player": None if event in ("resolve", "negate") else seat, "text": text}


def mark_of(message: Message) -> JsonObject | None:
    event = _TOLD.get(message.msg_name, ("", ""))[0]
    if event == "attack":
        return {"event": event, "at": [_zone(message.attacker), _zone(message.target)]}
    if event in ("activate", "resolve", "negate") and message.chain_count:
        link = {"link": message.chain_count, "code": message.code, "player": _seat(message)}
        return {"event": event, "at": [_zone(message)], **link}
    return None


def decision_of(turn: Turn, question: Question) -> JsonObject:
    call = turn.tool_calls[-1]
    cards = question.cards or question.optional_cards or question.selectable_cards + question.selected_cards
    options = [_label(choice) for choice in question.choices] or [card.name or "a card" for card in cards]
    failure = f"The agent failed ({turn.agent_error}), and a passive move was played for it."
    return {
        "player": turn.player,
        "tool": call.name,
        "hint": failure if turn.agent_error else question.about.name if question.about else "",
        "options": options,
        "answer": _answer(call, question, options),
        "arguments": call.arguments | {"indices": _indices(call)} if "indices" in call.arguments else call.arguments,
        "seconds": turn.elapsed_seconds,
        "text": turn.text or "",
        "reasoning": "",
    }


def _answer(call: Call, question: Question, options: list[str]) -> str:
    given = call.arguments
    for choice in question.choices:
        if choice.command == given.get("command") and (not choice.card or choice.index == given.get("index", 0)):
            return _label(choice)
    if "accept" in given:
        return "Yes" if given["accept"] else "No"
    if call.name in ("select_chain", "select_unselect_card") and given.get("index") is None:
        return "Pass"
    picked = [] if question.choices else [options[index] for index in _indices(call) if 0 <= index < len(options)]
    return ", ".join(picked) or call.name.replace("_", " ").capitalize()


def _indices(call: Call) -> list[int]:
    given = call.arguments.get("indices", [call.arguments.get("index")])
    return [index for index in given if isinstance(index, int)] if isinstance(given, list) else []


def _label(choice: Choice) -> str:
    verb = _COMMANDS.get(choice.command) or choice.command.replace("_", " ").capitalize()
    return f"{verb} {choice.card.name or 'a card'}" if choice.card else verb


def _seat(message: Message) -> int:
    place = message.attacker or message.current or message
    return (place.con if message.player is None else message.player) & 1


def _zone(place: Place | None) -> list[int | str] | None:
    if place is None or place.loc not in (c.MONSTER_ZONE, c.SPELL_ZONE):
        return None
    if place.loc == c.SPELL_ZONE and place.seq == c.FIELD_ZONE_SEQUENCE:
        return [place.con & 1, "field_zone"]
    return [place.con & 1, "monster_zone" if place.loc == c.MONSTER_ZONE else "spell_trap_zone", place.seq]
