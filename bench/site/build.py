"""Every file of the site, from a verified ladder. The same records give the same bytes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bench.errors import LadderError
from bench.games import all_games
from bench.site.entries import try_entry
from bench.site.folder import SiteFolder
from bench.site.overview import File, Output, Overview
from bench.site.record_pages import record_outputs
from bench.site.rendering import environment, static_files
from bench.site.sections import overview_outputs
from bench.standings import Ladder


@dataclass(frozen=True)
class Built:
    out: Path
    files: int
    games: int
    seats: int


def build_site(ladder: Ladder, out: Path, context: Mapping[str, object] | None = None) -> Built:
    """Every template also gets `context`."""
    _refuse_record_folders(ladder.root, out)
    overview = Overview(ladder)
    outputs = list(overview_outputs(overview))
    folder, jinja = SiteFolder(out), environment()

    def write(output: Output) -> None:
        if isinstance(output, File):
            folder.write(output.address, output.content)
            return
        place = {"config": ladder.config, "top": "../" * output.address.count("/"), "address": output.address}
        folder.write(
            output.address, jinja.get_template(output.template).render({**(context or {}), **place, **output.context})
        )

    for address, file in static_files().items():
        folder.write(address, file.read_bytes())
    tries = [try_entry(ladder, attempt) for run in overview.puzzles.runs for attempt in run.filed]
    for entry in (*overview.entries, *tries):
        for output in record_outputs(entry, ladder.config):
            write(output)
    for output in outputs:
        write(output)
    folder.remove_stale()
    seats = {seat.name for entry in overview.entries for seat in entry.played.seats}
    return Built(folder.path, len(folder.written), len(overview.entries), len(seats))


def record_folders() -> list[str]:
    """The folders of a ladder that hold records and their indexes."""
    return [name for game in all_games() for name in (game.folder, game.index_folder) if name]


def _refuse_record_folders(root: Path, out: Path) -> None:
    target = out.resolve()
    if target == root.resolve() or any(target.is_relative_to((root / name).resolve()) for name in record_folders()):
        raise LadderError(f"{out}: the site would be mixed with the ladder's own files; give --out another folder")
