"""One run of an agent program, in a fresh folder and under a warden."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from bench.games.protocol import JsonObject
from bench.players.agents.mailbox import Mailbox
from bench.players.agents.output import lines_of
from bench.players.agents.programs import Launch


class Run:
    def __init__(self, launch: Launch, prompt: str, answer: Callable[[list[str]], JsonObject]) -> None:
        session = str(uuid.uuid4())
        self.output = launch.output(launch.environment, session)
        self.moves = 0
        self._began = time.monotonic()
        self._scratch = Path(tempfile.mkdtemp(prefix="game-"))
        folder = self._scratch / "table"
        folder.mkdir()
        for name, text in launch.files.items():
            (self._scratch / name).write_text(text, encoding="utf-8")
        self._mailbox = Mailbox(folder, answer)
        self._warden = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("warden.py")],
            cwd="/",
            env=launch.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        streams = (self._warden.stdout, self.output.read_stdout), (self._warden.stderr, self.output.read_stderr)
        self._readers = [threading.Thread(target=_drain, args=stream, daemon=True) for stream in streams]
        for reader in self._readers:
            reader.start()
        orders = {
            "command": launch.command_for(prompt=prompt, session=session, scratch=str(self._scratch)),
            "environment": launch.environment,
            "folder": str(folder),
            "scratch": str(self._scratch),
        }
        assert self._warden.stdin
        self._warden.stdin.write(json.dumps(orders).encode() + b"\n")
        self._warden.stdin.flush()

    def exit_status(self, seconds: float = 0) -> int | None:
        """None if the program is still running after this long."""
        with suppress(subprocess.TimeoutExpired):
            return self._warden.wait(seconds)
        return None

    def stop(self) -> float:
        """End the process tree and read the last of its output. Gives the seconds that the run took."""
        assert self._warden.stdin
        self._mailbox.close()
        self._warden.terminate()
        with suppress(OSError):
            self._warden.stdin.close()
        self.exit_status(10)
        for reader in self._readers:
            reader.join(2)
        shutil.rmtree(self._scratch, ignore_errors=True)
        return round(time.monotonic() - self._began, 3)


def _drain(stream: IO[bytes], read: Callable[[str], None]) -> None:
    with stream:
        for line in lines_of(stream):
            read(line)
