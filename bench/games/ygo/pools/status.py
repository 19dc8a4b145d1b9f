"""Whether each part of the card data is in place, and a few words on what is there."""

from bench.files.paths import files_under
from bench.games.ygo.pools.lookup import current_pack, pool_named
from bench.games.ygo.pools.pins import BANLISTS, CARDS, DECKS, PUZZLES, SCRIPTS, folder_of, official_preset_names


def starter_status() -> tuple[bool, str]:
    pool = pool_named("starter")
    return bool(pool.presets), f"{len(pool.cards())} cards; decks {', '.join(pool.presets)}"


def pool_status() -> tuple[bool, str]:
    pool = current_pack()
    if pool is None:
        return False, "not installed"
    if not pool.is_intact():
        return False, f"version {pool.identity[:12]} is damaged"
    return True, f"{len(pool.cards()):,} cards, version {pool.identity[:12]}"


def presets_status() -> tuple[bool, str]:
    names = official_preset_names()
    absent = [name for name in names if not (folder_of(DECKS) / f"{name}.ydk").is_file()]
    if absent:
        return False, "not installed" if absent == names else f"no {', '.join(absent)}"
    return True, ", ".join(names)


def puzzles_status() -> tuple[bool, str]:
    return _count(PUZZLES, ".lua")


def banlists_status() -> tuple[bool, str]:
    return _count(BANLISTS, ".conf")


def _count(part: str, ending: str) -> tuple[bool, str]:
    count = len(files_under(folder_of(part), ending))
    return count > 0, f"{count:,} file{'s' * (count != 1)}" if count else "not installed"


STATUS_OF = {
    SCRIPTS: pool_status,
    CARDS: pool_status,
    PUZZLES: puzzles_status,
    BANLISTS: banlists_status,
    DECKS: presets_status,
}
