"""Try many puzzles, several at once, under one budget. Running it again goes on."""

from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass

from bench.errors import LadderError
from bench.games.protocol import Game
from bench.games.sheet import Sheet
from bench.players import Paused, Player
from bench.players.settings import Settings
from bench.runner.purse import Purse
from bench.runner.trying import try_puzzle

Opener = Callable[[], AbstractContextManager[Sheet]]
_PAUSES_IN_A_ROW = 3
"""One puzzle can trouble a provider by itself. After this many, the provider is down."""


@dataclass(frozen=True)
class Setback:
    """Why a try has no result."""

    termination: str
    reason: str


@dataclass
class Evaluation:
    game: Game
    new_player: Callable[[], Player]
    settings: Settings
    purse: Purse
    _pauses: int = 0

    def run(self, tries: Mapping[str, Opener], concurrency: int, tell: Callable[[str, Setback | None], None]) -> None:
        """`tell` hears of each try that was taken up, when it stops."""
        with ThreadPoolExecutor(concurrency) as threads:
            running = {threads.submit(self._try, opener): name for name, opener in tries.items()}
            while running:
                try:
                    for done in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                        name, (taken_up, setback) = running.pop(done), done.result()
                        if taken_up:
                            tell(name, setback)
                except KeyboardInterrupt:
                    self.purse.stop("interrupted")
                except BaseException:
                    self.purse.stop("the run failed")
                    raise

    def _try(self, opener: Opener) -> tuple[bool, Setback | None]:
        if self.purse.stopped:
            return False, None
        try:
            player = self.new_player()
            player.meter = self.purse
            with opener() as sheet:
                paused = try_puzzle(sheet, self.game, player, self.settings, self._between_turns)
        except BlockingIOError:
            return True, Setback("incomplete", "another process is trying it")
        except OSError as error:
            self.purse.stop(reason := f"{error.filename or 'a record'}: {error.strerror}; check the disk")
            return True, Setback("exception", reason)
        except LadderError as error:
            return True, Setback("exception", str(error))
        except Exception as error:  # One puzzle must never take the paid tries of the others down with it.
            return True, Setback("future_exception", self.settings.redact(f"{error!r}; please report this"))
        self._pauses = self._pauses + 1 if paused else 0
        if paused and self._pauses >= _PAUSES_IN_A_ROW:
            self.purse.stop(paused)
        return True, Setback("aborted_retryable", paused) if paused else None

    def _between_turns(self) -> None:
        if self.purse.stopped:
            raise Paused(self.purse.stopped)
