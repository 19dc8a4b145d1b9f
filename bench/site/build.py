"""Every file of the site, from a verified ladder. The same records give the same bytes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.errors import LadderError
from bench.games import all_games
from bench.site.addresses import numbered, seat_page
from bench.site.entries import Entry, entries_of, try_entry
from bench.site.exports import data_files, puzzle_files
from bench.site.folder import SiteFolder
from bench.site.leagues import LeagueView
from bench.site.method import method_html
from bench.site.puzzles import PuzzlesView, run_page
from bench.site.rendering import environment, static_files
from bench.site.seats import seats_of
from bench.standings import Ladder

GAMES_PER_PAGE = 100


@dataclass(frozen=True)
class Built:
    out: Path
    files: int
    games: int
    seats: int


def build_site(ladder: Ladder, out: Path) -> Built:
    _refuse_record_folders(ladder.root, out)
    method = method_html(ladder.root)
    entries = entries_of(ladder)
    tables = ladder.tables()
    leagues = [LeagueView.of(table, entries) for table in tables]
    seats = seats_of(entries, leagues)
    puzzles = PuzzlesView.of(ladder)
    failed = [verdict for verdict in ladder.verdicts if not verdict.ok]
    folder, jinja = SiteFolder(out), environment()

    def page(address: str, template: str, **context: object) -> None:
        top = "../" * address.count("/")
        html = jinja.get_template(template).render(config=ladder.config, top=top, address=address, **context)
        folder.write(address, html)

    def listing(first: str, template: str, listed: Sequence[Entry], **context: object) -> None:
        last = max(1, math.ceil(len(listed) / GAMES_PER_PAGE))
        for number in range(1, last + 1):
            shown = listed[(number - 1) * GAMES_PER_PAGE : number * GAMES_PER_PAGE]
            pager = {"first": first, "number": number, "last": last, "total": len(listed)}
            page(numbered(first, number), template, entries=shown, pager=pager, **context)

    for address, file in static_files().items():
        folder.write(address, file.read_bytes())
    for address, data in (data_files(ladder, tables, entries) | puzzle_files(puzzles)).items():
        folder.write(address, data)
    for entry in entries:
        folder.write(entry.download, entry.game.public_form(entry.file))
        page(entry.page, "game.html", entry=entry, replay=entry.frames())
    for view in seats:
        listing(seat_page(view.seat.name), "seat.html", view.entries, view=view)
    for run in puzzles.runs:
        has_page = any(view.seat.name == run.seat.name for view in seats)
        page(run_page(run), "puzzle_run.html", run=run, standing=puzzles.standing(run), seat_has_page=has_page)
        for attempt in run.filed:
            entry = try_entry(ladder, attempt)
            folder.write(entry.download, entry.game.public_form(entry.file))
            page(entry.page, "puzzle_try.html", entry=entry, replay=entry.frames(), run=run, attempt=attempt)
    page("puzzles/index.html", "puzzles.html", puzzles=puzzles)
    listing("games/index.html", "games.html", entries, failed=failed)
    page("method.html", "method.html", method=method)
    page("data/index.html", "data.html", games=all_games())
    gaps = ladder.gap_warnings()
    page("index.html", "index.html", gaps=gaps, boards=puzzles.boards, leagues=leagues, entries=entries, failed=failed)
    folder.remove_stale()
    return Built(folder.path, len(folder.written), len(entries), len(seats))


def record_folders() -> list[str]:
    """The folders of a ladder that hold records and their indexes."""
    return [name for game in all_games() for name in (game.folder, game.index_folder) if name]


def _refuse_record_folders(root: Path, out: Path) -> None:
    target = out.resolve()
    if target == root.resolve() or any(target.is_relative_to((root / name).resolve()) for name in record_folders()):
        raise LadderError(f"{out}: the site would be mixed with the ladder's own files; give --out another folder")
