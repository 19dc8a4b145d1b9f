"""Rating against what a game consumes, with the Pareto front."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from bench.files.text import counted
from bench.games.results import Seat, Usage
from bench.site.charts.axes import Linear, Logarithmic, amount
from bench.site.charts.labels import lay_out, shortened
from bench.site.charts.league import LeagueGames, Room, capped
from bench.site.charts.shapes import Cell, Chart, Dot, Missing, Plane, Table
from bench.site.charts.statistics import pareto_front
from bench.standings import Row

_Measure = Callable[[Seat, Usage], tuple[str, float] | None]


@dataclass(frozen=True)
class _Point:
    row: Row
    unit: str
    mean: float
    games: int


def cost_chart(games: LeagueGames, room: Room) -> Chart | Missing:
    return _chart(games, room, "cost", "Does paying more buy a stronger player?", "cost", _cost)


def tokens_chart(games: LeagueGames, room: Room) -> Chart | Missing:
    return _chart(games, room, "tokens", "Do more tokens buy a stronger player?", "output tokens", _tokens)


def _cost(seat: Seat, used: Usage) -> tuple[str, float] | None:
    if used.cost is None or not used.cost_unit:
        return None
    # One vendor's credits are not another's.
    is_own_unit = seat.provider and used.cost_unit != "USD"
    return f"{seat.provider} {used.cost_unit}" if is_own_unit else used.cost_unit, used.cost


def _tokens(_: Seat, used: Usage) -> tuple[str, float] | None:
    return None if used.output is None else ("output tokens", used.output)


def _comparable(games: LeagueGames, measure: _Measure) -> list[list[_Point]]:
    """Points that share a group and a unit, from the best rated; the largest set first."""
    spent: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for played in games.rated:
        for seat, used in zip(played.seats, played.usage, strict=True):
            if seat.wiring != "bot" and (found := measure(seat, used)) and found[1] >= 0:
                spent[seat.name][found[0]].append(found[1])
    sets: dict[tuple[int, str], list[_Point]] = defaultdict(list)
    for row in games.table.rows if games.table else ():
        for unit, amounts in spent[row.seat.name].items():
            sets[row.rating.group, unit].append(_Point(row, unit, fmean(amounts), len(amounts)))
    return sorted((sets[key] for key in sorted(sets) if len(sets[key]) > 1), key=len, reverse=True)


def _chart(games: LeagueGames, room: Room, key: str, question: str, what: str, measure: _Measure) -> Chart | Missing:
    sets = _comparable(games, measure)
    if not sets:
        return Missing(question, f"two seats that games link and whose records give their {what} in the same unit")
    planes, rows = [], []
    for points in sets[: room.plots]:
        front = pareto_front([(point.mean, point.row.rating.value) for point in points])
        shown = list(dict.fromkeys([*reversed(front), *range(len(points))]))[: room.dots]
        height = room.height if len(points) > 5 else min(room.height, 200)
        planes.append(_plane(games, [(points[index], index in front) for index in shown], height))
        rows += [_cells(games, points[index], index in front) for index in sorted(shown)]
    seats = sum(row.seat.wiring != "bot" for group in games.groups for row in group)
    apart = seats - len({point.row.seat.name for points in sets for point in points})
    note = "Filled points are the Pareto front: no seat that spends less is rated higher. Bars are 95% intervals."
    note += " The table names every point." if len(sets[0]) > 3 else ""
    note += " Each plot stands alone: groups and units are never mixed." if len(planes) > 1 else ""
    note += (
        f" Left out: {counted(apart, 'seat')} with {what} unknown, or with no linked seat to compare." if apart else ""
    )
    note += capped(len(rows), sum(map(len, sets)), "points, the front and the best rated first")
    head = ("Seat", "Unit", "Group", "A game", "Games measured", "Rating", "95% interval", "On the front")
    answer = _answer(games, sets[0])
    return Chart(f"{games.key}-{key}", question, answer, planes, Table(head, rows, words=2), note)


def _answer(games: LeagueGames, points: Sequence[_Point]) -> str:
    best, least = points[0], min(points, key=lambda point: point.mean)
    among = f"Of {len(points)} seats" + (f" in group {best.row.rating.group}" if len(games.groups) > 1 else "")
    if best is least:
        settled = best.row.rating.low > max(point.row.rating.high for point in points[1:])
        claim = f"{among}, {best.row.seat.name} is rated highest and also spends the least"
    else:
        settled = best.row.rating.low > least.row.rating.high
        claim = (
            f"{among}, the best rated is {best.row.seat.name}, at {amount(best.mean)} {best.unit} a game, "
            f"{best.row.rating.value - least.row.rating.value} points above the thriftiest, "
            f"{least.row.seat.name}, at {amount(least.mean)}"
        )
    return claim + ("; the intervals do not overlap." if settled else "; the intervals overlap, so that may be chance.")


def _plane(games: LeagueGames, points: Sequence[tuple[_Point, bool]], height: int) -> Plane:
    across = Logarithmic.around([point.mean for point, _ in points])
    up = Linear.around([end for point, _ in points for end in (point.row.rating.low, point.row.rating.high)])
    dots = []
    for point, on_front in points:
        name, rating = point.row.seat.name, point.row.rating
        y, low, high = (up.down(value, height) for value in (rating.value, rating.low, rating.high))
        tip = f"{name}: {rating.value} ({rating.low}–{rating.high}), {amount(point.mean)} {point.unit} a game"
        dots.append(Dot(across.across(point.mean), y, low, high, tip, games.link(seat=name), shortened(name), on_front))
    first = points[0][0]
    return Plane(
        title=games.group_title(first.row.rating.group),
        height=height,
        x_title=f"{shortened(first.unit)} a game, log scale",
        y_title="Rating",
        x_ticks=across.ticks,
        y_ticks=up.ticks_down(height),
        dots=dots[::-1],  # The front is drawn last, on top.
        line=sorted((dot.x, dot.y) for dot in dots if dot.strong),
        labels=lay_out(dots, height),
    )


def _cells(games: LeagueGames, point: _Point, on_front: bool) -> list[Cell]:
    name, rating = point.row.seat.name, point.row.rating
    figures = (point.unit, rating.group, amount(point.mean), f"{point.games} of {rating.games}", rating.value)
    texts = (*map(str, figures), f"{rating.low}–{rating.high}", "yes" if on_front else "no")
    return [Cell(name, games.link(seat=name)), *map(Cell, texts)]
