"""From what the user typed to legal decks and their pool."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bench.errors import BadFile, LadderError, UsageError
from bench.games.ygo.cards import Pool
from bench.games.ygo.decks.banlist import Banlist
from bench.games.ygo.decks.deck import Deck, Listing
from bench.games.ygo.decks.formats import is_link, read_link, read_ydk
from bench.games.ygo.decks.lines import listed
from bench.games.ygo.decks.rules import deck_problems
from bench.games.ygo.errors import NotInstalled
from bench.games.ygo.pools import pool_named
from bench.games.ygo.pools.lookup import SETUP_ADVICE, current_pack, known_pool_name
from bench.games.ygo.pools.pins import official_preset_names

# YGO-Bench finds a deck by its name in this folder.
_OWN_DECKS = Path("resources", "decks")


def load_decks(
    specs: Sequence[str], pool: str | None = None, banlist: Banlist | None = None
) -> tuple[Pool, list[Deck]]:
    """One deck for each preset's name, `.ydk` path or `ydke://` link. With no `pool`, the cards decide it."""
    listings: dict[str, Listing] = {}
    failures = []
    for spec in dict.fromkeys(specs):
        try:
            listings[spec] = _read(spec)
        except BadFile as error:
            failures.append(str(error))
    if listings or not failures:
        chosen = _shared_pool(list(listings.values()), pool and known_pool_name(pool))
        for listing in listings.values():
            if problems := [*listing.problems, *deck_problems(listing.deck, chosen, banlist, listing.lines)]:
                failures.append(f"{listing.source}: {listed(problems)}")
    if failures:
        raise LadderError("\n".join(dict.fromkeys(failures)))
    return chosen, [listings[spec].deck for spec in specs]


def _read(spec: str) -> Listing:
    if is_link(spec):
        return read_link(spec)
    wanted, starters = spec.strip().casefold(), pool_named("starter").presets
    for name in (*starters, *official_preset_names()):
        if name.casefold() == wanted:
            listing = read_ydk(starters.get(name) or _official_preset(name))
            return replace(listing, deck=replace(listing.deck, name=name))
    path = os.path.expanduser(spec)
    for candidate in (path, f"{path}.ydk", _OWN_DECKS / f"{spec}.ydk"):
        if os.path.exists(candidate) and not os.path.isdir(candidate):
            return read_ydk(Path(candidate))
    raise UsageError(
        f"deck not found: {spec[:200]!r}; give a .ydk file, a ydke:// link or a preset. "
        f"Starter presets: {', '.join(starters)}. Official presets: {', '.join(official_preset_names())}"
    )


def _official_preset(name: str) -> Path:
    pool = current_pack()
    if pool is None:
        raise _needs_official_pool(name)
    if name not in pool.presets:
        raise NotInstalled(f"the preset {name} is not installed; run `ladder ygo setup --decks`")
    return pool.presets[name]


def _shared_pool(listings: list[Listing], asked: str | None) -> Pool:
    homes = {_home(listing.deck): listing.deck.name for listing in listings}
    if len(homes) > 1:
        raise UsageError(
            f"{homes['starter']} is a deck of the starter pool and {homes['official']} of the official pool; "
            "the decks of a duel must come from one pool"
        )
    home = next(iter(homes), asked or "starter")
    if asked not in (None, home):
        raise UsageError(f"{homes[home]} is a deck of the {home} pool, not the {asked} pool; choose another deck")
    if home == "official" and listings and current_pack() is None:
        raise _needs_official_pool(homes[home])
    return pool_named(home)


def _home(deck: Deck) -> str:
    """By the majority, so that a stray card is reported as that card."""
    starter, codes = pool_named("starter"), deck.main + deck.extra
    return "starter" if 2 * sum(starter.card(code) is not None for code in codes) >= len(codes) else "official"


def _needs_official_pool(deck: str) -> NotInstalled:
    return NotInstalled(
        f"the deck {deck} needs the official card pool, which is not installed; {SETUP_ADVICE}, "
        f"or choose starter decks: {', '.join(pool_named('starter').presets)}"
    )
