"""The core as machine code: compiled once, then loaded from the cache."""

import hashlib
import platform
from contextlib import suppress
from functools import cache
from pathlib import Path

import wasmtime

from bench.files.atomic import FileLock, replace_file
from bench.games.ygo.core.pin import read_wasm

_RECIPE = 1
"""Raise it when the rewriter's output or the engine's settings change."""
_DIGEST_SIZE = 32


@cache
def engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.wasm_exceptions = True
    config.consume_fuel = True
    config.memory_may_move = False
    # Processors differ in the sign of the NaN they make, and Lua can print it.
    config.cranelift_nan_canonicalization = True
    return wasmtime.Engine(config)


def compiled_path(wasm: Path) -> Path:
    return wasm.with_suffix(f".{platform.system()}-{platform.machine()}-{_RECIPE}.compiled".lower())


def load_module(wasm: Path) -> wasmtime.Module:
    """Compiles `wasm` again if the cached code is missing, damaged, or for another wasmtime or processor."""
    path = compiled_path(wasm)
    module = _cached(path)
    if module is None:
        with suppress(OSError), FileLock(path):
            module = _cached(path)
            if module is None:
                module = _compile(wasm)
                code = bytes(module.serialize())
                replace_file(path, hashlib.sha256(code).digest() + code, durable=False)
    # A cache that cannot be written costs time and nothing else.
    return module or _compile(wasm)


def _compile(wasm: Path) -> wasmtime.Module:
    from bench.games.ygo.core.rewrite import rewrite_exceptions

    return wasmtime.Module(engine(), rewrite_exceptions(read_wasm(wasm)))


def _cached(path: Path) -> wasmtime.Module | None:
    # wasmtime checks its own version, its settings and the processor's features, but it would run damaged code.
    with suppress(OSError, wasmtime.WasmtimeError):
        stored = path.read_bytes()
        code = stored[_DIGEST_SIZE:]
        if hashlib.sha256(code).digest() == stored[:_DIGEST_SIZE]:
            return wasmtime.Module.deserialize(engine(), code)
    return None
