"""One try at a puzzle, by any player."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from bench.games.protocol import Action, Decision, Game, Remarks
from bench.games.sheet import Call, Said, Sheet
from bench.players import Forfeited, Paused, Player, Sitting
from bench.players.model import React
from bench.players.settings import Settings
from bench.players.solving import converse


def try_puzzle(
    sheet: Sheet, game: Game, player: Player, settings: Settings, between_turns: Callable[[], None]
) -> str | None:
    """Returns why the try had to stop short, if it did. It can then be resumed."""
    if sheet.ended:
        return None
    due = sheet.match.pending()
    try:
        with ExitStack() as seated:
            seated.callback(player.leave)
            player.sit(Sitting(game, sheet.match, due.seat if due else 0, 0, sheet.spend))
            if isinstance(player, React):
                converse(player.model, sheet, settings.redact, between_turns)
            else:
                _decide_each(sheet, player, settings, between_turns)
    except Paused as reason:
        if not sheet.ended:
            sheet.pause(paused := settings.redact(str(reason))[:1000])
            return paused
    return None


def _decide_each(sheet: Sheet, player: Player, settings: Settings, between_turns: Callable[[], None]) -> None:
    """Such a player has no `restart`. Where it would forfeit a game, it gives the puzzle up."""
    while not sheet.ended:
        between_turns()
        try:
            if not (decision := sheet.match.pending()):
                raise Forfeited("resignation")
            player.decide(_SheetTurn(sheet, decision, player.corrections, settings.redact))
        except Forfeited:
            if not sheet.ended:
                sheet.hear(Said())


class _SheetTurn:
    def __init__(self, sheet: Sheet, decision: Decision, corrections: int | None, redact: Callable[[str], str]) -> None:
        self.decision = decision
        self._sheet, self._corrections, self._redact = sheet, corrections, redact
        self._faults, self._began = 0, time.monotonic()

    def play(self, action: Action, remarks: Remarks | None = None) -> str | None:
        remarks, before = remarks or Remarks(), self._sheet.match.pending()
        if action.tool != self.decision.tool:
            self.fault("malformed", problem := f"this decision takes {self.decision.tool}")
            return problem
        result = self._hear(remarks, [Call(action.tool, action.arguments)])
        if self._sheet.match.pending() != before:
            return None
        self._count_fault()
        return result.partition("\n")[0]

    def fault(self, kind: str, detail: str) -> None:
        self._count_fault()

    def restart(self, detail: str) -> None:
        self._count_fault()

    def _hear(self, remarks: Remarks, calls: Sequence[Call]) -> str:
        began, self._began = self._began, time.monotonic()
        said = Said(
            self._redact(remarks.text), self._redact(remarks.reasoning), calls, "done", round(self._began - began, 3)
        )
        return self._sheet.hear(said).results[0].text

    def _count_fault(self) -> None:
        self._faults += 1
        if self._sheet.ended or (self._corrections is not None and self._faults > self._corrections):
            raise Forfeited("corrections")
