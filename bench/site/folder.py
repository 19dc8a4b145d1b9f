"""The output folder. A build removes only the files that an earlier build listed as its own."""

import os
from contextlib import suppress
from pathlib import Path

from bench.errors import LadderError
from bench.files.paths import is_safe_id

MANIFEST = ".ladder-site"
_HARMLESS = {".git", ".gitkeep", ".gitignore", ".nojekyll", ".DS_Store", "CNAME"}


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.written: set[str] = set()
        self._manifest = self.path / MANIFEST
        self._parents: set[Path] = set()
        if self.path.exists() and not self.path.is_dir():
            raise LadderError(f"{path}: this is a file; give --out a folder")
        self.path.mkdir(parents=True, exist_ok=True)
        if not self._manifest.is_file() and set(os.listdir(self.path)) - _HARMLESS:
            raise LadderError(
                f"{path}: the folder holds files and is not an earlier build of the site, so it is left "
                "alone; give --out a new or empty folder"
            )
        self._manifest.touch()
        listed = self._manifest.read_text(encoding="utf-8", errors="replace").splitlines()
        self._earlier = set(filter(is_safe_id, listed))

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        target = self.path / name
        self.written.add(name)
        if name not in self._earlier:
            # Listed before it is written, so that an interrupted build leaves nothing unaccounted for.
            with self._manifest.open("a", encoding="utf-8") as manifest:
                manifest.write(name + "\n")
        if target.parent not in self._parents:
            if not self._holds(target):
                raise LadderError(f"{target.parent}: a link that leads out of the site; remove it")
            target.parent.mkdir(parents=True, exist_ok=True)
            self._parents.add(target.parent)
        with suppress(FileNotFoundError):
            if target.read_bytes() == data:
                return
        target.unlink(missing_ok=True)
        target.write_bytes(data)

    def remove_stale(self) -> None:
        for name in self._earlier - self.written:
            target = self.path / name
            if self._holds(target):
                target.unlink(missing_ok=True)
                with suppress(OSError):
                    for parent in Path(name).parents[:-1]:
                        (self.path / parent).rmdir()
        self._manifest.write_bytes("".join(f"{name}\n" for name in sorted(self.written)).encode())

    def _holds(self, target: Path) -> bool:
        return target.parent.resolve().is_relative_to(self.path)
