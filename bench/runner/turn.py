"""One decision at the table: answers go to the record, and wrong ones are counted up to a forfeit."""

import time
from collections.abc import Callable
from dataclasses import replace

from bench.errors import IllegalAction, RejectedAction
from bench.files.text import abridged, well_formed
from bench.games.protocol import Action, Decision, Remarks, Table
from bench.games.results import RESTARTS, Incident, faults_at, restarts_of
from bench.players import Forfeited
from bench.runner.signals import uninterrupted

_LONGEST_DETAIL = 500
_LONGEST_REMARK = 12_000
"""Enough to follow the thinking, and little enough that a whole game's stays within a record's size."""


class TableTurn:
    def __init__(self, table: Table, decision: Decision, corrections: int | None, redact: Callable[[str], str]) -> None:
        self.decision = decision
        self._table, self._corrections, self._redact = table, corrections, redact
        self._began = time.monotonic()

    def check_corrections(self) -> None:
        """The count comes from the record, so stopping and resuming wins no fresh corrections."""
        faults = faults_at(self._table.incidents, self.decision.seat, self.decision.ply)
        if self._corrections is not None and faults > self._corrections:
            raise Forfeited("corrections")

    def play(self, action: Action, remarks: Remarks | None = None) -> str | None:
        remarks = remarks or Remarks()
        text, reasoning = (self._excerpt(each, _LONGEST_REMARK) for each in (remarks.text, remarks.reasoning))
        seconds = round(time.monotonic() - self._began, 3)
        try:
            with uninterrupted():
                self._table.play(action, replace(remarks, text=text, reasoning=reasoning, seconds=seconds))
        except RejectedAction as error:
            self._note("illegal" if isinstance(error, IllegalAction) else "malformed", str(error), action)
            self.check_corrections()
            return str(error)
        return None

    def fault(self, kind: str, detail: str) -> None:
        self._note(kind, detail)
        self.check_corrections()

    def restart(self, detail: str) -> None:
        self._note("restart", detail)
        if restarts_of(self._table.incidents, self.decision.seat) > RESTARTS:
            raise Forfeited("restarts")

    def _note(self, kind: str, detail: str, attempted: Action | None = None) -> None:
        incident = Incident(self.decision.seat, kind, self._excerpt(detail, _LONGEST_DETAIL), self.decision.ply)
        with uninterrupted():
            self._table.note(incident, attempted)

    def _excerpt(self, text: str, longest: int) -> str:
        return abridged(well_formed(self._redact(text)) if text else text, longest)
