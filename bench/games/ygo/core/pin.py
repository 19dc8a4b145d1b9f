"""Which wasm core this release uses, and its copy in the cache."""

import hashlib
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.files.cache import cache_folder
from bench.files.shipped import shipped
from bench.games.ygo.errors import NotInstalled


@dataclass(frozen=True)
class CorePin:
    package: str
    version: str
    file: str
    """Its place in the package's tarball."""
    sha256: str

    def __str__(self) -> str:
        return f"{self.package} {self.version}"

    def matches(self, wasm: bytes) -> bool:
        return hashlib.sha256(wasm).hexdigest() == self.sha256


@cache
def core_pin() -> CorePin:
    pin = tomllib.loads((shipped("vendor") / "core.toml").read_text(encoding="utf-8"))
    return CorePin(pin["package"], pin["version"], pin["file"], pin["sha256"])


GAUGE_ADDRESS = (2 << 20) + 8
"""Of an i64 in the core's memory, between the host's result and script name."""


def wasm_path() -> Path:
    return cache_folder() / "ygo" / "core" / f"{core_pin().sha256[:16]}.wasm"


def read_wasm(path: Path) -> bytes:
    """The core as it was published."""
    try:
        wasm = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise NotInstalled("the Yu-Gi-Oh! rules core is not installed. Run `ladder ygo setup`.") from None
    except OSError as error:
        raise NotInstalled(f"{path}: {error.strerror}. Remove it and run `ladder ygo setup`.") from None
    if not core_pin().matches(wasm):
        raise NotInstalled(f"{path}: the rules core is damaged. Run `ladder ygo setup` to get it again.")
    return wasm
