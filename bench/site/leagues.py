"""What the front page says of a league: its groups, the scale of its bars, and games to watch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bench.site.entries import Entry
from bench.standings import LeagueTable, Row

_FEATURED = 3
_TICK_STEPS = (10, 20, 50, 100, 200, 250, 500, 1000)
_MOST_STEPS = 5


@dataclass(frozen=True)
class Scale:
    """The axis that all of a league's interval bars share."""

    low: int
    high: int

    @classmethod
    def around(cls, rows: Sequence[Row]) -> "Scale":
        return cls(min(row.rating.low for row in rows) - 10, max(row.rating.high for row in rows) + 10)

    @classmethod
    def of_anchors(cls, table: LeagueTable) -> "Scale":
        """From random play to the strongest anchor, and wider if an interval needs it."""
        estimates = [each for row in table.rows for each in (row.anchored, row.quality) if each]
        ends = [end for each in estimates for end in (each.value, each.low, each.high) if end is not None]
        ends += [0, *table.anchors.values()]
        return cls(round(min(ends)) - 150, round(max(ends)) + 50)

    def percent(self, rating: float) -> float:
        return round(100 * (rating - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> range:
        span = self.high - self.low
        step = next((step for step in _TICK_STEPS if span <= step * _MOST_STEPS), _TICK_STEPS[-1])
        margin = span * 0.04  # A label at the very edge would be cut off.
        return range(math.ceil((self.low + margin) / step) * step, int(self.high - margin) + 1, step)


@dataclass(frozen=True)
class Group:
    number: int
    rows: Sequence[Row]

    @property
    def main(self) -> list[Row]:
        return [row for row in self.rows if row.seat.wiring != "no thinking"]

    @property
    def apart(self) -> list[Row]:
        return [row for row in self.rows if row.seat.wiring == "no thinking"]

    @property
    def leader(self) -> Row:
        return (self.main or self.rows)[0]

    @property
    def rivals(self) -> int:
        """How many other seats have an interval that reaches the leader's."""
        leader = self.leader
        return sum(row is not leader and row.rating.high >= leader.rating.low for row in self.rows)

    @property
    def games(self) -> int:
        return sum(row.rating.games for row in self.rows) // 2

    @property
    def pairs(self) -> int:
        return math.comb(len(self.rows), 2)

    @property
    def separated(self) -> int:
        """The pairs of seats whose intervals do not overlap."""
        return sum(row.rating.best_rank - 1 for row in self.rows)


@dataclass(frozen=True)
class LeagueView:
    table: LeagueTable
    scale: Scale
    groups: Sequence[Group]
    closest: Sequence[Entry]
    anchor_scale: Scale

    @classmethod
    def of(cls, table: LeagueTable, entries: Sequence[Entry]) -> "LeagueView":
        games = [entry for entry in entries if entry.played.league == table.league and not entry.unrated]
        groups = [Group(rows[0].rating.group, rows) for rows in table.groups()]
        return cls(table, Scale.around(table.rows), groups, _featured(games), Scale.of_anchors(table))


def _featured(games: Sequence[Entry]) -> list[Entry]:
    """The closest games, with a second game of any pair of seats only if there are too few pairs."""
    ranked = sorted(games, key=_dullness)
    best_of_pair: dict[frozenset[str], Entry] = {}
    for entry in ranked:
        best_of_pair.setdefault(frozenset(seat.name for seat in entry.played.seats), entry)
    chosen = list(best_of_pair.values())[:_FEATURED]
    return (chosen + [entry for entry in ranked[:_FEATURED] if entry not in chosen])[:_FEATURED]


def _dullness(entry: Entry) -> tuple[bool, int, bool, int]:
    outcome = entry.played.outcome
    assert outcome
    bots = sum(seat.wiring == "bot" for seat in entry.played.seats)
    # A loser with points left can be level on points without the game being close, as after running out of cards.
    off_the_score = outcome.winner is not None and outcome.scores[outcome.winner] <= outcome.scores[1 - outcome.winner]
    return outcome.forfeit, bots, off_the_score, abs(outcome.scores[0] - outcome.scores[1])
