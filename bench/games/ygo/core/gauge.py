"""A cheap overestimate of fuel, kept in the core's own memory.

wasmtime counts every instruction, which slows the core by a third or more. This charges only for turns of loops and
for bytes moved in bulk, at prices so high that it runs out long before the fuel would. It never judges a duel: a
step that empties it is run again on real fuel.
"""

from bench.games.ygo.core.pin import GAUGE_ADDRESS
from bench.games.ygo.core.rewrite import END, IF, LOCAL_GET, Tolls, leb

_LOOP_PRICE = 2_000
_BYTE_PRICE = 4

_UNREACHABLE, _LOCAL_TEE, _NO_RESULT, _I32_CONST = 0x00, 0x22, 0x40, 0x41
_LOAD, _STORE, _CONST, _LESS_THAN, _SUBTRACT, _MULTIPLY, _EXTEND = 0x29, 0x37, 0x42, 0x53, 0x7D, 0x7E, 0xAD  # All i64.
_PLACE = bytes([3, *leb(GAUGE_ADDRESS)])
_READ = bytes([_I32_CONST, 0, _LOAD, *_PLACE])


def _constant(value: int) -> bytes:
    return bytes([_CONST, *leb(value, signed=True)])


def _charge(price: bytes) -> bytes:
    pay = bytes([_I32_CONST, 0, *_READ, *price, _SUBTRACT, _STORE, *_PLACE])
    return pay + _READ + _constant(0) + bytes([_LESS_THAN, IF, _NO_RESULT, _UNREACHABLE, END])


def tolls(spare_local: int) -> Tolls:
    """A bulk instruction's length is on top of the stack."""
    local = leb(spare_local)
    price = bytes([LOCAL_GET, *local, _EXTEND, *_constant(_BYTE_PRICE), _MULTIPLY])
    return Tolls(loop=_charge(_constant(_LOOP_PRICE)), bulk_memory=bytes([_LOCAL_TEE, *local]) + _charge(price))
