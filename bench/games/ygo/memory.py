"""Follow known cards as they move, for messages that give a place and no name."""

from bench.games.ygo import constants as c
from bench.games.ygo.wire import Spot


class Whereabouts:
    def __init__(self) -> None:
        self._piles: dict[tuple[int, int], dict[int, int]] = {}

    def code_at(self, spot: Spot) -> int:
        return self._piles.get((spot.seat, spot.location), {}).get(spot.sequence, 0)

    def learn(self, spot: Spot) -> None:
        if spot.location and not spot.location & c.MATERIAL:
            self._piles.setdefault((spot.seat, spot.location), {})[spot.sequence] = spot.code

    def forget(self, seat: int, location: int) -> None:
        self._piles.pop((seat, location), None)

    def move(self, origin: Spot, target: Spot) -> None:
        """Afterwards the card is known only if `target` has its code."""
        if pile := self._piles.get((origin.seat, origin.location)):
            pile.pop(origin.sequence, None)
            self._shift(origin, -1)
        self._shift(target, 1)
        self.learn(target)

    def _shift(self, spot: Spot, step: int) -> None:
        key = spot.seat, spot.location
        if not spot.location & c.FIELD and (pile := self._piles.get(key)):
            self._piles[key] = {at + step * (at >= spot.sequence): code for at, code in pile.items() if code}
