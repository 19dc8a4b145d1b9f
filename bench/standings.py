"""A ladder as a whole: its verified records, and the tables fitted to them."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path

from bench.config import Config, Fit, load_config
from bench.files.text import well_formed
from bench.games import game_named
from bench.games.analysis import Estimate, Figure, SeatAnalysis
from bench.games.protocol import Column, Grader, Grades, JsonObject
from bench.games.results import League, PlayedGame, Seat
from bench.puzzle_boards import PuzzleBoard, boards_of
from bench.ratings import Advantage, Anchored, Rating, anchored_ratings, rate_table
from bench.records import Verdict, verify_ladder
from bench.records.grades import cached_grades
from bench.records.rounds import Series, planned_series


@dataclass(frozen=True)
class Row:
    seat: Seat
    rating: Rating
    figures: Mapping[str, float]
    """The game's own figures, by the keys of `LeagueTable.columns`."""
    anchored: Anchored | None = None
    """None unless a chain of games links the seat to an anchor."""
    analysis: SeatAnalysis | None = None
    """None unless all of the seat's rated games are graded, so that no figure depends on what a cache holds."""

    @property
    def quality(self) -> Estimate | None:
        return self.analysis.quality if self.analysis else None

    def as_json(self) -> JsonObject:
        rating = self.rating
        return {
            "player": self.seat.name,
            "rating": rating.value,
            "low": rating.low,
            "high": rating.high,
            "games": rating.games,
            "wins": rating.wins,
            "losses": rating.losses,
            "draws": rating.draws,
            **self.figures,
            "group": rating.group,
            "bestRank": rating.best_rank,
            "worstRank": rating.worst_rank,
            "wiring": self.seat.wiring,
        }


@dataclass(frozen=True)
class LeagueTable:
    league: League
    columns: Sequence[Column]
    rows: Sequence[Row]
    """From best to worst."""
    games: int
    """How many games the ratings rest on."""
    anchors: Mapping[str, float] = field(default_factory=dict)
    """The fixed ratings of the league's anchors, whether or not they have played."""
    figure_keys: Sequence[str] = ()
    """Of the figures from grades; empty if no engine grades this league."""
    first_move: Advantage | None = None
    equipment: Mapping[str, Advantage] = field(default_factory=dict)
    """What moving first and each deck are worth, in leagues whose fit has terms for them."""

    @property
    def has_anchored(self) -> bool:
        return any(row.anchored for row in self.rows)

    @property
    def has_quality(self) -> bool:
        return any(row.quality for row in self.rows)

    def groups(self) -> list[list[Row]]:
        """Seats that a chain of games connects, the largest group first. Groups are not comparable."""
        numbers = sorted({row.rating.group for row in self.rows})
        return [[row for row in self.rows if row.rating.group == number] for number in numbers]

    def as_json(self) -> JsonObject:
        return {
            "key": self.league.key,
            "game": self.league.game,
            "title": self.league.title,
            "conditions": dict(self.league.conditions),
            "games": self.games,
            "groups": len(self.groups()),
            "firstMove": self.first_move and asdict(self.first_move),
            "equipment": {name: asdict(worth) for name, worth in self.equipment.items()},
            "standings": [self._row_json(row) for row in self.rows],
        }

    def _row_json(self, row: Row) -> JsonObject:
        shown = row.as_json()
        if self.has_anchored:
            shown |= _interval_json("anchored", row.anchored) | {"anchor": row.seat.name in self.anchors}
        if self.figure_keys:
            shown |= _analysis_json(row, self.figure_keys)
        return shown


def _interval_json(key: str, estimate: Anchored | Estimate | None) -> JsonObject:
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((key, f"{key}Low", f"{key}High"), values, strict=True))


def _analysis_json(row: Row, keys: Sequence[str]) -> JsonObject:
    shown = _interval_json("quality", row.quality)
    figures = {figure.key: figure for figure in row.analysis.figures} if row.analysis else {}
    for key in keys:
        figure = figures.get(key)
        shown |= _interval_json(key, figure.overall if figure else None) | {f"{key}ByPhase": _phases_json(figure)}
    if not (review := row.analysis and row.analysis.review):
        return shown | {"review": None}
    evidence = [{"path": well_formed(path), "shows": shows} for path, shows in review.evidence]
    return shown | {"review": {"reason": review.reason, "evidence": evidence}}


def _phases_json(figure: Figure | None) -> JsonObject | None:
    if figure is None or not figure.by_phase:
        return None
    return {phase: asdict(estimate) if estimate else None for phase, estimate in figure.by_phase.items()}


@dataclass(frozen=True)
class Ladder:
    root: Path
    config: Config
    verdicts: Sequence[Verdict]
    """One for each record, and for each index that fails, in order of path."""
    grades: Mapping[str, Grades] = field(default_factory=dict)
    """By path. Empty until `graded` or `with_cached_grades` fills it."""

    @classmethod
    def load(cls, root: Path) -> "Ladder":
        """Replays only the records whose content this code has not checked before."""
        config = load_config(root)
        return cls(root, config, verify_ladder(root, config, replay=False))

    def rechecked(self) -> "Ladder":
        """Replays every record, believing no cache, and fails those that no longer pass."""
        failing = {verdict.path: verdict for verdict in verify_ladder(self.root, self.config) if not verdict.ok}
        return replace(self, verdicts=[failing.get(verdict.path, verdict) for verdict in self.verdicts])

    def rated(self, fit: Fit | None = None) -> list[Verdict]:
        everyone = (fit or self.config.headline) == "all"
        return [verdict for verdict in self.verdicts if verdict.rated and (everyone or verdict.trusted)]

    def puzzle_boards(self, fit: Fit | None = None) -> list[PuzzleBoard]:
        """One for each set and mode that has a try; by default, the headline fit."""
        everyone = (fit or self.config.headline) == "all"
        return boards_of(verdict for verdict in self.verdicts if everyone or verdict.trusted)

    def series(self) -> list[Series]:
        """Those that a plan made."""
        return planned_series(self.root, self.verdicts)

    def gap_warnings(self) -> list[str]:
        return [warning for series in self.series() if (warning := series.warning)]

    def ungraded(self, among: Sequence[Verdict] | None = None) -> dict[str, Grader]:
        """The paths, by default of all passing records, that an engine could grade and that have no grades yet."""
        grader_of = cache(lambda league: game_named(league.game).grader(league))
        return {
            verdict.path: grader
            for verdict in (self.verdicts if among is None else among)
            if (played := verdict.played) and verdict.path not in self.grades
            if (grader := grader_of(played.league))
        }

    def with_cached_grades(self, among: Sequence[Verdict] | None = None, most_missing: float = math.inf) -> "Ladder":
        """Grades nothing. Once more than `most_missing` are not in the cache, it stops looking and takes none."""
        grades, missing = dict(self.grades), 0
        wanted = self.ungraded(among)
        for grader in dict.fromkeys(wanted.values()):
            its = [each for each in (self.verdicts if among is None else among) if wanted.get(each.path) is grader]
            if (found := cached_grades(self.root, grader, its, most_missing - missing)) is None:
                return self
            grades |= found
            missing += len(its) - len(found)
        return replace(self, grades=grades)

    def graded(
        self, among: Sequence[Verdict] | None = None, progress: Callable[[int, int], None] | None = None
    ) -> "Ladder":
        """With the grades of every game that an engine can grade, by default among all passing records."""
        known = self.with_cached_grades(among)
        grades, missing = dict(known.grades), known.ungraded(among)
        for grader in dict.fromkeys(missing.values()):
            paths = [path for path, its_grader in missing.items() if its_grader is grader]
            grades.update(zip(paths, grader.grade([self.root / path for path in paths], progress), strict=True))
        return replace(self, grades=grades)

    def tables(self, fit: Fit | None = None) -> list[LeagueTable]:
        """One table for each league that has a rated game; by default, the headline fit."""
        by_league: dict[str, dict[str, PlayedGame]] = defaultdict(dict)
        for verdict in self.rated(fit):
            assert verdict.played
            by_league[verdict.played.league.key][verdict.path] = verdict.played
        return [self._table(by_league[key]) for key in sorted(by_league)]

    def _table(self, games: Mapping[str, PlayedGame]) -> LeagueTable:
        table = league_table(list(games.values()))
        grader = game_named(table.league.game).grader(table.league)
        if grader is None:
            return table
        graded = [(path, played, self.grades[path]) for path, played in games.items() if path in self.grades]
        waiting = {seat.name for path, played in games.items() if path not in self.grades for seat in played.seats}
        analyses = grader.analyse(graded) if graded else {}
        rows = [
            row if row.seat.name in waiting else replace(row, analysis=analyses.get(row.seat.name))
            for row in table.rows
        ]
        return replace(table, rows=rows, figure_keys=grader.figure_keys)

    def standings_json(self, fit: Fit | None = None, tables: Sequence[LeagueTable] | None = None) -> JsonObject:
        """`tables` saves fitting them again."""
        return {
            "trust": fit or self.config.headline,
            "leagues": [table.as_json() for table in tables or self.tables(fit)],
            "puzzles": [board.as_json() for board in self.puzzle_boards(fit)],
            "series": [series.as_json() for series in self.series()],
            "failed": [verdict.path for verdict in self.verdicts if not verdict.ok],
        }


def league_table(games: Sequence[PlayedGame]) -> LeagueTable:
    league = games[0].league
    game = game_named(league.game)
    figures = game.measure(games)
    # A seat may be described in more than one way; the choice must not depend on the order of the files.
    seats = {seat.name: seat for seat in sorted({seat for played in games for seat in played.seats}, key=repr)}
    results, anchors = [played.result() for played in games], game.anchors(league)
    anchored = anchored_ratings(results, anchors) if anchors.keys() & seats.keys() else {}
    equipment = [played.equipment for played in games if played.equipment]
    fit = rate_table(results, equipment if len(equipment) == len(games) else None)
    rows = [Row(seats[name], rating, figures.get(name, {}), anchored.get(name)) for name, rating in fit.ratings.items()]
    tie_break = game.columns[0].key if game.columns else ""
    rows.sort(key=lambda row: (-row.rating.value, -row.figures.get(tie_break, 0), row.seat.name))
    return LeagueTable(
        league, game.columns, rows, len(games), anchors, first_move=fit.first_move, equipment=fit.equipment
    )
