"""A seat's view as compact text. It is made from the view alone, so it can hold nothing that the view does not."""

from collections import Counter

from bench.games.protocol import JsonObject

_OPTION_KEYS = ("choices", "cards", "options", "places")
_PLAIN_KEYS = ("code", "name", "hidden", "position", "attack", "defense", "materials", "counters", "arrows")


def view_as_text(view: JsonObject) -> str:
    whose = "your" if view["turn_player"] == view["perspective_player"] else "opponent's"
    lines = [f"Turn {view['turn']} ({whose} turn), phase: {view['phase']}. You are seat {view['perspective_player']}."]
    lines += ["", *_side("You", view["you"]), "", *_side("Opponent", view["opponent"])]
    if view["chain"]:
        links = (f"{number}. {link['name']}" for number, link in enumerate(view["chain"], start=1))
        lines += ["", f"Chain: {', '.join(links)}"]
    if view["earlier_events"]:
        lines += ["", "Earlier:", *(f"- {text}" for text in view["earlier_events"])]
    if events := view["events_since_last_decision"]:
        lines += ["", "Since your last decision:", *(f"- {event['text']}" for event in events)]
    if view["last_action"]:
        lines += ["", f"The last action that you chose this turn: {view['last_action']}"]
    if decision := view["decision"]:
        lines += ["", decision_as_text(decision)]
    return "\n".join(lines)


def decision_as_text(decision: JsonObject) -> str:
    options = (f"  {_key(option)}: {option['label']}" for option in options_of(decision))
    return "\n".join([f"Decision ({decision['responder']}): {decision['hint']}", decision["rule"], *options])


def options_of(decision: JsonObject) -> list[JsonObject]:
    return [option for key in _OPTION_KEYS for option in decision.get(key, [])]


def _key(option: JsonObject) -> str:
    """The arguments that pick this option."""
    names = [name for name in option if name not in ("label", "code", "name", "value")]
    return " ".join(f"{name}={_literal(option[name])}" for name in names)


def _literal(value: object) -> str:
    return "null" if value is None else str(value).lower()


def _side(title: str, side: JsonObject) -> list[str]:
    lines = [
        f"{title}: {side['lp']} LP, hand {side['hand_count']}, Deck {side['deck_count']}, "
        f"Extra Deck {side['extra_deck_count']}"
    ]
    for label, key in (("Monster Zone", "monster_zone"), ("Spell & Trap Zone", "spell_trap_zone")):
        lines += [f"  {label} {number}: {_card(card)}" for number, card in enumerate(side[key]) if card]
    if side["field_zone"]:
        lines.append(f"  Field Zone: {_card(side['field_zone'])}")
    for label, key in (
        ("Hand", "hand"),
        ("Graveyard", "graveyard"),
        ("Banished", "banished"),
        ("Extra Deck", "extra_deck"),
    ):
        if cards := Counter(map(_card, side[key])):
            lines.append(f"  {label}: " + "; ".join(card + (f" ×{n}" if n > 1 else "") for card, n in cards.items()))
    return lines


def _card(card: JsonObject) -> str:
    facts = [card["position"]] if "position" in card else []
    if "attack" in card:
        facts.append("/".join(str(card[key]) for key in ("attack", "defense") if key in card))
    facts += [
        key if value is True else f"{key.replace('_', ' ')} {value}"
        for key, value in card.items()
        if key not in _PLAIN_KEYS
    ]
    facts += [f"{number} × {name}" for name, number in card.get("counters", {}).items()]
    if "arrows" in card:
        facts.append("arrows " + " ".join(card["arrows"]))
    if "materials" in card:
        facts.append("materials: " + " + ".join(material["name"] for material in card["materials"]))
    return str(card.get("name", "hidden card")) + (f" ({', '.join(facts)})" if facts else "")
