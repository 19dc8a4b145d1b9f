"""The stack program with which the core says which card names may be declared."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

from bench.games.ygo import constants as c
from bench.games.ygo.cards import Card, Pool


def _opcode(number: int) -> int:
    return 1 << 62 | number << 32


def _in_archetype(card: Card, wanted: int) -> bool:
    return any(code & 0xFFF == wanted & 0xFFF and code & wanted & 0xF000 == wanted & 0xF000 for code in card.setcodes)


_BINARY: dict[int, Callable[[int, int], int]] = {
    _opcode(0x00): operator.add,
    _opcode(0x01): operator.sub,
    _opcode(0x02): operator.mul,
    _opcode(0x03): lambda left, right: int(left / right) if right else 0,
    _opcode(0x04): lambda left, right: bool(left and right),
    _opcode(0x05): lambda left, right: bool(left or right),
    _opcode(0x08): operator.and_,
    _opcode(0x09): operator.or_,
    _opcode(0x11): operator.xor,
    _opcode(0x12): lambda left, right: left << (right & 63),
    _opcode(0x13): lambda left, right: left >> (right & 63),
}
_UNARY: dict[int, Callable[[Card, int], int]] = {
    _opcode(0x06): lambda card, value: -value,
    _opcode(0x07): lambda card, value: not value,
    _opcode(0x10): lambda card, value: ~value,
    _opcode(0x100): lambda card, value: card.code == value,
    _opcode(0x101): _in_archetype,
    _opcode(0x102): lambda card, value: card.type & value,
    _opcode(0x103): lambda card, value: card.race & value,
    _opcode(0x104): lambda card, value: card.attribute & value,
}
_FIELDS = {_opcode(0x105): "code", _opcode(0x107): "type", _opcode(0x108): "race", _opcode(0x109): "attribute"}
_ALLOW_ALIASES, _ALLOW_TOKENS = _opcode(0x14), _opcode(0x15)
_TWO_NAMED = (78734254, 13857930)  # The core lets these be declared although each has an alias.


def matches(card: Card, program: Sequence[int]) -> bool:
    stack: list[int] = []
    for step in program:
        if step in _BINARY:
            stack[-2:] = [_BINARY[step](*stack[-2:])] if len(stack) > 1 else stack
        elif step in _UNARY:
            stack[-1:] = [_UNARY[step](card, stack[-1])] if stack else []
        elif step in _FIELDS:
            stack.append(getattr(card, _FIELDS[step]))
        elif step not in (_ALLOW_ALIASES, _ALLOW_TOKENS):
            stack.append(step)
    if len(stack) != 1 or not stack[0]:
        return False
    is_token = card.type & c.TOKEN and card.type & c.MONSTER
    allowed = (not card.alias or _ALLOW_ALIASES in program) and (not is_token or _ALLOW_TOKENS in program)
    return allowed or card.code in _TWO_NAMED


@lru_cache(maxsize=32)
def declarable(pool: Pool, program: tuple[int, ...]) -> Sequence[Card]:
    cards = pool.cards()
    if _opcode(0x100) in program and {step for step in program if step >> 62} <= {_opcode(0x100), _opcode(0x05)}:
        # A plain list of codes, which can be long: there is no need to run it on the whole pool.
        cards = [card for code in sorted(set(program)) if not code >> 32 and (card := pool.card(code))]
    return [card for card in cards if matches(card, program)]
