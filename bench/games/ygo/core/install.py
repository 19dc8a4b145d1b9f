"""Get the pinned core into the cache."""

import io
import shutil
import subprocess
import tarfile
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from bench.errors import BadFile, LadderError
from bench.files.atomic import FileLock, make_parent, replace_file
from bench.games.ygo.core.compiled import compiled_path, load_module
from bench.games.ygo.core.pin import core_pin, read_wasm, wasm_path
from bench.games.ygo.errors import NotInstalled

_NPM_SECONDS = 300
_LARGEST_FILE = 32 << 20
_GZIP_MAGIC = b"\x1f\x8b"


def install(file: Path | None, progress: Callable[[str], None]) -> None:
    given = None if file is None else _read_given(file)
    path = wasm_path()
    try:
        make_parent(path)
        if not _is_whole(path):
            with FileLock(path):
                if not _is_whole(path):
                    replace_file(path, given or _download(progress))
    except OSError as error:
        raise LadderError(
            f"{error.filename or path}: {error.strerror}. Set LADDER_CACHE to a folder that you can write to."
        ) from None
    if not compiled_path(path).exists():
        progress("Compiling the rules core")
    load_module(path)


def _is_whole(path: Path) -> bool:
    try:
        read_wasm(path)
    except NotInstalled:
        return False
    return True


def _spec() -> str:
    return f"{core_pin().package}@{core_pin().version}"


def _read_given(file: Path) -> bytes:
    fix = f"Give the .tgz that `npm pack {_spec()}` writes, or the {core_pin().file} inside it."
    try:
        wasm = _pinned_wasm_in(file)
    except OSError as error:
        raise BadFile(file, "unreadable", f"{error.strerror}. {fix}") from None
    if wasm is None:
        raise BadFile(file, "wrong_core", f"this is not {core_pin()}, or it is damaged: its SHA-256 differs. {fix}")
    return wasm


def _pinned_wasm_in(file: Path) -> bytes | None:
    with file.open("rb") as opened:
        data = opened.read(_LARGEST_FILE)
    if data.startswith(_GZIP_MAGIC):
        try:
            with tarfile.open(fileobj=io.BytesIO(data), mode="r:gz") as archive:
                member = archive.extractfile(core_pin().file)
                data = member.read(_LARGEST_FILE) if member else b""
        except (tarfile.TarError, KeyError, EOFError, OSError, zlib.error):
            return None
    return data if core_pin().matches(data) else None


def _download(progress: Callable[[str], None]) -> bytes:
    by_hand = f"run `npm pack {_spec()}` on another machine and give its file to `ladder ygo setup --core FILE`"
    npm = shutil.which("npm")
    if npm is None:
        raise NotInstalled(
            "the Yu-Gi-Oh! rules core comes from npm, which is not on the PATH. "
            f"Install Node.js, which includes npm, and run `ladder ygo setup`; or {by_hand}."
        )
    progress(f"Downloading the rules core, {core_pin()}")
    with tempfile.TemporaryDirectory() as folder:
        problem = _pack(npm, folder)
        for tarball in Path(folder).glob("*.tgz"):
            if wasm := _pinned_wasm_in(tarball):
                return wasm
    raise NotInstalled(
        f"`npm pack {_spec()}` {problem or 'gave no core with the pinned SHA-256'}. "
        f"Check your connection and npm's registry, and run `ladder ygo setup` again; or {by_hand}."
    )


def _pack(npm: str, folder: str) -> str | None:
    """What went wrong, if anything."""
    try:
        done = subprocess.run(
            [npm, "pack", _spec(), "--ignore-scripts", "--loglevel=error"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_NPM_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"did not finish in {_NPM_SECONDS} seconds"
    except OSError as error:
        return f"could not start ({error.strerror})"
    if done.returncode == 0:
        return None
    first_line = done.stderr.strip().partition("\n")[0]
    return f"failed ({first_line or f'exit code {done.returncode}'})"
