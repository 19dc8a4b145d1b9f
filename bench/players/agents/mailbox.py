"""The runner's end of `./referee`. Calls travel as files in the program's folder, since sandboxes block sockets."""

import json
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bench.games.protocol import JsonObject

_POLL_SECONDS = 0.005
_LONGEST_CALL = 1 << 16


class Mailbox:
    def __init__(self, folder: Path, answer: Callable[[list[str]], JsonObject]) -> None:
        self._folder, self._answer = folder, answer
        self._closed = threading.Event()
        client = folder / "referee"
        client.write_text(Path(__file__).with_name("referee.sh").read_text(encoding="utf-8"), encoding="utf-8")
        client.chmod(0o500)
        threading.Thread(target=self._collect, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _collect(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            with suppress(OSError):
                for name in os.listdir(self._folder):
                    if name.startswith(".ask-") and name.endswith(".sent"):
                        with suppress(OSError):
                            (self._folder / name).unlink()
                            ask = self._folder / name.removesuffix(".sent")
                            threading.Thread(target=self._reply, args=(ask,), daemon=True).start()

    def _reply(self, ask: Path) -> None:
        if sys.platform == "win32":
            raise AssertionError("`plan_launch` refuses agent programs there")
        # The program can write here, and we are outside its sandbox: follow no link, and overwrite no file.
        with suppress(OSError):
            with open(os.open(ask, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                call = file.read(_LONGEST_CALL + 1) or b""
            reply: JsonObject = {"ok": False, "error": "the arguments are too long"}
            if len(call) <= _LONGEST_CALL:
                reply = self._answer(call.decode(errors="replace").split("\0")[:-1])
            with open(f"{ask}.draft", "x", encoding="utf-8", errors="replace") as draft:
                print(json.dumps(reply, ensure_ascii=False, separators=(",", ":")), file=draft)
            os.replace(f"{ask}.draft", f"{ask}.reply")
