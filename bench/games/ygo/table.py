"""A duel together with its record, which grows by whole decisions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from bench.files.atomic import FileLock, create_file
from bench.games.protocol import Action, JsonObject, Setup
from bench.games.results import Incident
from bench.games.ygo.conditions import start_duel
from bench.games.ygo.duel import Duel
from bench.games.ygo.journal import MAX_BYTES, as_event, line_bytes
from bench.games.ygo.record import (
    FORMAT_VERSION,
    AgentConfig,
    Conditions,
    Config,
    InvalidAction,
    Line,
    ModelTurn,
    Start,
    ToolCall,
    ToolResult,
)
from bench.games.ygo.totals import outcome_line

_ROOM_FOR_OBSERVATIONS = MAX_BYTES // 2
"""Replay restores observations, so past this size they are left out, and the record stays within its limit."""


class DuelTable:
    def __init__(self, file: BinaryIO, config: Config, duel: Duel) -> None:
        self.match = duel
        self._file, self._config = file, config
        self._lines: list[Line] = []
        self._durable = any(agent.wiring != "bot" for agent in config.agent_configs)

    def begin(self) -> None:
        self._append([self._keep(Start(hash=self.match.state_hash), events=self._events(0))])

    def play(self, action: Action, seconds: float | None = None) -> None:
        duel, decision = self.match, self.match.pending()
        assert decision
        seat, first_message = decision.seat, duel.message_count
        observed = self._file.tell() < _ROOM_FOR_OBSERVATIONS
        events = [{"type": "observation", "player": seat, "state": duel.view(seat)}] if observed else []
        duel.submit(action)
        call = ToolCall(name=decision.tool, arguments=duel.last_arguments)
        turn = ModelTurn(player=seat, agent=self._config.agents[seat], tool_calls=[call], elapsed_seconds=seconds)
        result = ToolResult(player=seat, tool=decision.tool, ply=decision.ply, hash=duel.state_hash)
        self._append(
            [*events, self._keep(turn), self._keep(result, events=self._events(first_message) if observed else [])]
        )

    def note(self, incident: Incident) -> None:
        assert incident.seat is not None
        agent = self._config.agents[incident.seat]
        self._append(
            [self._keep(InvalidAction(player=incident.seat, agent=agent, error=incident.detail, kind=incident.kind))]
        )

    def resign(self, seat: int) -> None:
        self.match.forfeit(seat, "resignation")
        self._append([])

    def _events(self, first_message: int) -> list[JsonObject]:
        return [event.as_json() for event in self.match.events(None, first_message)]

    def _keep(self, line: Line, **more: object) -> JsonObject:
        self._lines.append(line)
        return as_event(line, **more)

    def _append(self, events: list[JsonObject]) -> None:
        if self.match.ending:
            events = [*events, as_event(outcome_line(self._config, self._lines, self.match, datetime.now(UTC)))]
        self._file.write(b"".join(map(line_bytes, events)))
        self._file.flush()
        if self._durable:
            os.fsync(self._file.fileno())


@contextmanager
def create_table(root: Path, path: Path, setup: Setup) -> Iterator[DuelTable]:
    conditions = Conditions.model_validate(setup.conditions)
    config = Config(
        **vars(conditions),
        format_version=FORMAT_VERSION,
        seed=setup.seed,
        agents=[seat.name for seat in setup.seats],
        agent_configs=[
            AgentConfig(wiring=seat.wiring, provider=seat.provider, model=seat.model, effort=seat.effort)
            for seat in setup.seats
        ],
        created_at=datetime.now(UTC),
    )
    with start_duel(config, setup.seed) as duel:
        create_file(path, line_bytes(as_event(config)), durable=False)
        with FileLock(path), path.open("ab") as file:
            table = DuelTable(file, config, duel)
            table.begin()
            yield table
