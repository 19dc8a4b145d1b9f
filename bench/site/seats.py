"""What a seat's page says: its ratings, its opponents, what it consumed, and its games."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from bench.games.results import Seat, Usage
from bench.site.entries import Entry
from bench.site.leagues import Group, LeagueView
from bench.standings import Row


@dataclass
class Meetings:
    wins: int = 0
    draws: int = 0
    losses: int = 0


@dataclass
class Standing:
    """A seat's place in one league."""

    league: LeagueView
    group: Group
    row: Row
    opponents: dict[str, Meetings] = field(default_factory=lambda: defaultdict(Meetings))

    @property
    def nearest_anchor(self) -> str | None:
        """The anchor whose rating is closest to the seat's move quality."""
        anchors, quality = self.league.table.anchors, self.row.quality
        return min(anchors, key=lambda name: abs(anchors[name] - quality.value)) if anchors and quality else None


@dataclass
class Consumption:
    """What a seat used in one kind of game. A mean across kinds would describe none of them."""

    usage: list[Usage] = field(default_factory=list)
    incidents: int = 0

    @property
    def output_tokens(self) -> list[int]:
        """One figure for each game that reports it."""
        return [usage.output for usage in self.usage if usage.output is not None]

    @property
    def costs(self) -> dict[str, list[float]]:
        """By unit, as units cannot be added up."""
        by_unit: dict[str, list[float]] = defaultdict(list)
        for usage in self.usage:
            if usage.cost is not None:
                by_unit[usage.cost_unit or ""].append(usage.cost)
        return by_unit


@dataclass
class SeatView:
    seat: Seat
    standings: dict[str, Standing] = field(default_factory=dict)
    """By the league's key."""
    entries: list[Entry] = field(default_factory=list)
    consumption: dict[str, Consumption] = field(default_factory=lambda: defaultdict(Consumption))
    """By the game's title."""

    def add(self, entry: Entry, side: int) -> None:
        played = entry.played
        if not self.entries or self.entries[-1] is not entry:
            self.entries.append(entry)
        used = self.consumption[entry.game.title]
        used.usage.append(played.usage[side])
        used.incidents += sum(incident.seat == side for incident in played.incidents)
        if not entry.unrated:
            meetings = self.standings[played.league.key].opponents[played.seats[1 - side].name]
            meetings.wins += entry.winner == side
            meetings.draws += entry.winner is None
            meetings.losses += entry.winner == 1 - side


def seats_of(entries: Sequence[Entry], leagues: Sequence[LeagueView]) -> list[SeatView]:
    views: dict[str, SeatView] = {}
    for league in leagues:
        for group in league.groups:
            for row in group.rows:
                view = views.setdefault(row.seat.name, SeatView(row.seat))
                view.standings[league.table.league.key] = Standing(league, group, row)
    for entry in entries:
        for side, seat in enumerate(entry.played.seats):
            views.setdefault(seat.name, SeatView(seat)).add(entry, side)
    return list(views.values())
