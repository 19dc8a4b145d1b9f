"""How verify, standings and site grow from 1,000 to 10,000 games: `python -m benchmarks.scale FOLDER`.

It shares `benchmarks.site`'s corpus. `verify` replays every record; the others find their checks and grades cached.
"""

import shutil
import sys
from pathlib import Path

from benchmarks.site import cost_of
from benchmarks.site_corpus import make_ladder, use_own_cache

SIZES = (1_000, 10_000)


def measure(folder: Path, games: int) -> dict[str, tuple[float, float, float]]:
    results, root, site = use_own_cache(folder) / "results", make_ladder(folder, games), folder / "site"
    for old in (results, site):
        shutil.rmtree(old, ignore_errors=True)
    cost_of(root, "standings", "--json")
    commands = {"verify": ["--json"], "standings": ["--json"], "site": ["--out", site]}
    return {name: cost_of(root, name, *flags) for name, flags in commands.items()}


if __name__ == "__main__":
    small, large = (measure(Path(sys.argv[1]).absolute(), games) for games in SIZES)
    for name in small:
        for unit, before, after in zip(("s", "s of CPU", "MB"), small[name], large[name], strict=True):
            print(f"{name}: {before:,.1f} to {after:,.1f} {unit} ({after / before:.1f}×)")
    growth = [after / before for name in small for before, after in zip(small[name], large[name], strict=True)]
    sys.exit(max(growth) > SIZES[1] / SIZES[0])
