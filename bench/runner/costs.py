"""What a seat's games are likely to cost, from the records that the ladder has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean, median

from bench.config import Price
from bench.games.results import PlayedGame, Seat, Usage
from bench.games.spending import TOKEN_FIELDS, Tokens
from bench.players.prices import dollars_for


class Costs:
    def __init__(self, games: Iterable[PlayedGame], game: str, prices: Mapping[str, Price]) -> None:
        self._prices = prices
        self._usage: dict[str, list[Usage]] = defaultdict(list)
        for played in games:
            if played.league.game == game and not played.trial and played.outcome and not played.outcome.forfeit:
                for seat, usage in zip(played.seats, played.usage, strict=True):
                    self._usage[seat.name].append(usage)

    def a_game(self, seat: Seat) -> tuple[float | None, str]:
        """Dollars, or None if they cannot be told; and what the figure rests on."""
        if seat.wiring in ("bot", "python", "human"):
            return 0, "free"
        own = self._usage.get(seat.name, [])
        if paid := [usage.cost for usage in own if usage.cost is not None and usage.cost_unit == "USD"]:
            return fmean(paid), f"its own {len(paid)} games"
        others = [usage for usages in self._usage.values() for usage in usages]
        for usages, basis in (
            (own, "the tokens of its own {} games"),
            (others, "the tokens of {} games of other seats"),
        ):
            if priced := [dollars for usage in usages if (dollars := self._priced(seat, usage)) is not None]:
                return median(priced), basis.format(len(priced)) + ", at its price"
        return None, "no earlier game with tokens, or no price"

    def _priced(self, seat: Seat, usage: Usage) -> float | None:
        """As equal calls, since some prices rise with the size of a prompt."""
        calls = usage.api_calls or 1
        shares = {name: count // calls for name in TOKEN_FIELDS if (count := getattr(usage, name)) is not None}
        dollars = dollars_for(seat.provider or "", seat.model or "", Tokens(**shares), self._prices)
        return None if dollars is None else dollars * calls

    def of_pairings(
        self, seats: Mapping[str, Seat], pairings: Iterable[tuple[str, str]]
    ) -> dict[tuple[str, str], float]:
        """For choosing between games: a seat whose cost is unknown is taken to be typical."""
        known = {name: self.a_game(seat)[0] for name, seat in seats.items()}
        typical = median([cost for cost in known.values() if cost] or [1.0])
        each = {name: typical if cost is None else cost for name, cost in known.items()}
        return {(first, second): each[first] + each[second] for first, second in pairings}
