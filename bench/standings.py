"""A ladder as a whole: its verified records, and the tables fitted to them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.config import Config, Fit, load_config
from bench.games import game_named
from bench.games.protocol import Column, JsonObject
from bench.games.results import League, PlayedGame, Seat
from bench.ratings import Rating, rate
from bench.records import Verdict, verify_ladder


@dataclass(frozen=True)
class Row:
    seat: Seat
    rating: Rating
    figures: Mapping[str, float]
    """The game's own figures, by the keys of `LeagueTable.columns`."""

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
            "standings": [row.as_json() for row in self.rows],
        }


@dataclass(frozen=True)
class Ladder:
    root: Path
    config: Config
    verdicts: Sequence[Verdict]
    """One for each record, and for each index that fails, in order of path."""

    @classmethod
    def load(cls, root: Path) -> "Ladder":
        config = load_config(root)
        return cls(root, config, verify_ladder(root, config))

    def rated(self, fit: Fit | None = None) -> list[Verdict]:
        everyone = (fit or self.config.headline) == "all"
        return [verdict for verdict in self.verdicts if verdict.rated and (everyone or verdict.trusted)]

    def tables(self, fit: Fit | None = None) -> list[LeagueTable]:
        """One table for each league that has a rated game; by default, the headline fit."""
        by_league: dict[str, list[PlayedGame]] = defaultdict(list)
        for verdict in self.rated(fit):
            assert verdict.played
            by_league[verdict.played.league.key].append(verdict.played)
        return [league_table(games) for _, games in sorted(by_league.items())]

    def standings_json(self, fit: Fit | None = None) -> JsonObject:
        return {
            "trust": fit or self.config.headline,
            "leagues": [table.as_json() for table in self.tables(fit)],
            "failed": [verdict.path for verdict in self.verdicts if not verdict.ok],
        }


def league_table(games: Sequence[PlayedGame]) -> LeagueTable:
    league = games[0].league
    game = game_named(league.game)
    figures = game.measure(games)
    # A seat may be described in more than one way; the choice must not depend on the order of the files.
    seats = {seat.name: seat for seat in sorted({seat for played in games for seat in played.seats}, key=repr)}
    rows = [
        Row(seats[name], rating, figures.get(name, {}))
        for name, rating in rate([played.result() for played in games]).items()
    ]
    tie_break = game.columns[0].key if game.columns else ""
    rows.sort(key=lambda row: (-row.rating.value, -row.figures.get(tie_break, 0), row.seat.name))
    return LeagueTable(league, game.columns, rows, len(games))
