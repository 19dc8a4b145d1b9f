"""One try at a puzzle, served over MCP."""

import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from bench.errors import LadderError
from bench.games.protocol import Action, Tool
from bench.games.sheet import Call, Said, Sheet
from bench.players.remote import Refused
from bench.runner.evaluation import Opener
from bench.runner.mcp_server import BRIEFING_TOOL, serve_tools


class McpPuzzle:
    """The try starts at the first call, so a client that only lists the tools leaves no record."""

    def __init__(self, opener: Opener) -> None:
        self._opener, self._open, self._lock = opener, ExitStack(), threading.Lock()
        self._sheet: Sheet | None = None
        self._answered_at = time.monotonic()

    def serve(self, tools: Sequence[Tool]) -> None:
        with suppress(KeyboardInterrupt):
            serve_tools([BRIEFING_TOOL, *tools], self._reply, "You solve one puzzle. Start with get_briefing.")
        with self._lock, self._open:
            if self._sheet and not self._sheet.ended:
                self._sheet.pause("the MCP client left")

    def _reply(self, action: Action) -> str:
        with self._lock:
            try:
                sheet = self._sheet = self._sheet or self._open.enter_context(self._opener())
            except BlockingIOError:
                raise Refused("another process is trying this puzzle") from None
            except LadderError as error:
                raise Refused(str(error)) from None
            if sheet.ended:
                self._open.close()
                raise Refused("the try is over")
            if action.tool == BRIEFING_TOOL.name:
                return "\n\n".join([sheet.system, sheet.opening(), *([sheet.recap()] if sheet.exchanges else [])])
            seconds = round(time.monotonic() - self._answered_at, 3)
            result = sheet.hear(Said(calls=[Call(action.tool, action.arguments)], seconds=seconds)).results[0]
            self._answered_at = time.monotonic()
            if sheet.ended:
                self._open.close()
            if result.is_error:
                raise Refused(result.text)
            return result.text
