"""Rating against reasoning effort, for each model."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from bench.files.text import counted
from bench.site.charts.axes import Linear
from bench.site.charts.league import LeagueGames, Room, capped
from bench.site.charts.shapes import Cell, Chart, Dot, Label, Missing, Plane, Table, Tick
from bench.standings import Row

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_QUESTION = "Does more thinking make a stronger player?"
_HEIGHT = 130
_Family = tuple[str, Mapping[str, Row]]


def effort_chart(games: LeagueGames, room: Room) -> Chart | Missing:
    families = _families(games)
    if not families:
        return Missing(_QUESTION, "one model at two efforts, in seats that games link")
    shown = families[: room.multiples]
    rows = [
        [Cell(row.seat.name, games.link(seat=row.seat.name)), Cell(effort), *_figures(row)]
        for _, seats in shown
        for effort, row in seats.items()
    ]
    note = "Each plot is one model, run in one way. Bars are 95% intervals."
    groups = {row.rating.group for _, seats in shown for row in seats.values()}
    if len(groups) > 1:
        note += " Ratings in different groups are not comparable."
    elif len(games.groups) > 1:
        note += f" All of these seats are in group {min(groups)}."
    note += capped(len(shown), len(families), "models, the best rated first")
    table = Table(("Seat", "Effort", "Group", "Games", "Rating", "95% interval"), rows, words=2)
    planes = [_plane(games, family, len(groups) > 1) for family in shown]
    return Chart(f"{games.key}-effort", _QUESTION, _answer(families), planes, table, note, multiples=True)


def _figures(row: Row) -> list[Cell]:
    rating = row.rating
    return [Cell(str(each)) for each in (rating.group, rating.games, rating.value, f"{rating.low}–{rating.high}")]


def _families(games: LeagueGames) -> list[_Family]:
    """Seats of one group that differ in effort alone, by rising effort."""
    found: dict[tuple[str, int, str | None, str | None], dict[str, Row]] = defaultdict(dict)
    for row in (row for group in games.groups for row in group):
        seat = row.seat
        effort = "none" if seat.wiring == "no thinking" else (seat.effort or "").lower()
        if effort in EFFORTS:
            parts = [part for part in seat.name.split(" · ") if part.lower() not in (effort, "api", "no thinking")]
            found[" · ".join(parts), row.rating.group, seat.model, seat.provider].setdefault(effort, row)
    return [
        (name, {effort: seats[effort] for effort in EFFORTS if effort in seats})
        for (name, *_), seats in found.items()
        if len(seats) > 1
    ]


def _answer(families: list[_Family]) -> str:
    ratings = [[row.rating for row in seats.values()] for _, seats in families]
    higher = sum(each[-1].value > each[0].value for each in ratings)
    gains = sum(each[-1].low > each[0].high for each in ratings)
    losses = sum(each[-1].high < each[0].low for each in ratings)
    claim = f"The highest effort is rated above the lowest for {higher} of {counted(len(families), 'model')}"
    if not gains + losses:
        return f"{claim}, but the intervals overlap every time, so it is too early to say."
    return f"{claim}; the intervals show a clear gain for {gains} and a clear loss for {losses}."


def _plane(games: LeagueGames, family: _Family, name_group: bool) -> Plane:
    name, seats = family
    group = next(iter(seats.values())).rating.group
    up = Linear.around([end for row in games.groups[group - 1] for end in (row.rating.low, row.rating.high)])
    # More than four names do not fit side by side on a phone.
    ticks = [
        Tick(round(100 * (index + 0.5) / len(seats), 1), effort[:3] if len(seats) > 4 else effort)
        for index, effort in enumerate(seats)
    ]
    dots = []
    for tick, row in zip(ticks, seats.values(), strict=True):
        rating = row.rating
        y, low, high = (up.down(value, _HEIGHT) for value in (rating.value, rating.low, rating.high))
        tip = f"{row.seat.name}: {rating.value} ({rating.low}–{rating.high}), {counted(rating.games, 'game')}"
        dots.append(Dot(tick.at, y, low, high, tip, games.link(seat=row.seat.name), str(rating.value)))
    line = [(dot.x, dot.y) for dot in dots]
    # A figure goes under its point where the line leaves upwards.
    figures = [Label(dot, 5, 17 if after.y < dot.y else -9) for dot, after in pairwise([*dots, dots[-1]])]
    labels = [("all", figures if len(dots) <= 5 else [])]
    title = f"{name} (group {group})" if name_group else name
    return Plane(title, _HEIGHT, "effort", "Rating", ticks, up.ticks_down(_HEIGHT), dots, line, labels=labels)
