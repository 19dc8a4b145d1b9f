"""Build hook: compile the Reversi rules, and put the files that live beside the package into the wheel."""

import compileall
import re
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from cffi import FFI
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ["templates", "vendor", "METHOD.md"]
REVERSI = Path("bench/games/reversi")


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        library = compile_rules(root / REVERSI)
        if version == "editable":
            # Installers compile a wheel's modules but not a checkout's, and the referee must start fast.
            compileall.compile_dir(root / "bench", quiet=1)
            return
        build_data["pure_python"] = False
        build_data["tag"] = f"cp311-abi3-{platform_tag(sysconfig.get_platform())}"
        build_data["artifacts"].append("/" + library.relative_to(root).as_posix())
        for name in SHIPPED:
            build_data["force_include"][str(root / name)] = f"bench/_shipped/{name}"


def platform_tag(platform: str) -> str:
    """From macOS 11 on, installers accept only a minor version of 0, whatever Python was built on."""
    if (mac := re.fullmatch(r"macosx-(\d+)[\d.]*-(\w+)", platform)) and int(mac[1]) >= 11:
        return f"macosx_{mac[1]}_0_{mac[2]}"
    return re.sub(r"[-.]", "_", platform)


def compile_rules(package: Path) -> Path:
    native = package / "native"
    declarations = (native / "api.h").read_text(encoding="utf-8")
    ffi = FFI()
    ffi.cdef("\n".join(line for line in declarations.splitlines() if not line.startswith("#")))
    ffi.set_source(
        "bench.games.reversi._native",
        '#include "api.h"',
        sources=sorted(str(source) for source in native.glob("*.c")),
        include_dirs=[str(native)],
        extra_compile_args=["/O2"] if sys.platform == "win32" else ["-O3", "-std=gnu11"],
    )
    library = package / ("_native.pyd" if sys.platform == "win32" else "_native.abi3.so")
    with tempfile.TemporaryDirectory() as scratch:
        built = ffi.compile(tmpdir=scratch)
        # A new file, not a rewrite: a running process may have the old one mapped.
        library.unlink(missing_ok=True)
        shutil.copy(built, library)
    return library
