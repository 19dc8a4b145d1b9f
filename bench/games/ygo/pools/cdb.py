"""EDOPro's `.cdb` card databases."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from bench.errors import BadFile
from bench.games.ygo import constants as c
from bench.games.ygo.cards import Card

_NUMBERS = ("datas.id", "alias", "setcode", "type", "atk", "def", "level", "race", "attribute")
_TEXTS = ("name", "desc", *(f"str{number}" for number in range(1, 17)))
_QUERY = "SELECT {} FROM datas JOIN texts ON datas.id = texts.id".format(
    ", ".join([*_NUMBERS, *(f"texts.{column}" for column in _TEXTS)])
)


def read_cdb(path: Path, shown_as: str) -> list[Card]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            return [_card(row) for row in database.execute(_QUERY)]
    except (sqlite3.Error, ValueError, OverflowError) as error:
        raise BadFile(shown_as, "not-cdb", f"not a card database ({error}); replace or remove the file") from None


def _card(row: tuple[Any, ...]) -> Card:
    code, alias, setcodes, kind, attack, defense, level, race, attribute = (int(n or 0) for n in row[: len(_NUMBERS)])
    name, text, *strings = (str(t or "").replace("\r\n", "\n").replace("\r", "\n") for t in row[len(_NUMBERS) :])
    while strings and not strings[-1]:
        strings.pop()
    is_link = kind & c.LINK
    return Card(
        code=code,
        name=name,
        text=text,
        type=kind,
        alias=alias,
        setcodes=tuple(each for shift in (0, 16, 32, 48) if (each := setcodes >> shift & 0xFFFF)),
        level=level & 0xFF,
        attribute=attribute,
        race=race & 0xFFFF_FFFF_FFFF_FFFF,
        attack=attack,
        defense=0 if is_link else defense,
        left_scale=level >> 24 & 0xFF,
        right_scale=level >> 16 & 0xFF,
        link_markers=defense if is_link else 0,
        strings=tuple(strings),
    )
