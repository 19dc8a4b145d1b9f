"""The ladder's root, and the names that may become paths under it."""

from __future__ import annotations

import os

from bench.errors import LadderError

KEPT = "kept"
"""The series in which any game keeps a record whose id was taken by a new one."""
_FORBIDDEN = frozenset('\\:*?"<>|\x7f' + "".join(map(chr, range(32))))
_MAX_PART_BYTES = 200


def find_root(option: str | None) -> str:
    return os.path.abspath(os.path.expanduser(option or os.environ.get("LADDER_ROOT") or "."))


def is_safe_id(record_id: str) -> bool:
    """Whether the id names a visible file below a folder, on every system that may clone the ladder."""
    return all(
        part
        and not part.startswith(".")
        and _FORBIDDEN.isdisjoint(part)
        and len(part.encode(errors="replace")) <= _MAX_PART_BYTES
        for part in record_id.split("/")
    )


def path_for_id(folder: str | os.PathLike[str], record_id: str, suffix: str) -> str:
    """Where the record with this id lives. Refuses an id that leads out of `folder`, by a link too."""
    path = os.path.join(folder, *record_id.split("/")) + suffix
    if not is_safe_id(record_id) or not os.path.realpath(path).startswith(os.path.realpath(folder) + os.sep):
        raise LadderError(
            f"invalid id: {record_id!r} must name a file inside {os.path.basename(folder)}/; "
            "use letters, digits and hyphens, with / between folders, such as s1/g001"
        )
    return path


def files_under(folder: str | os.PathLike[str], suffixes: str | tuple[str, ...]) -> list[str]:
    """Visible files with one of these endings, in any letter case, sorted. Linked folders are not entered."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [
            os.path.join(parent, name) for name in names if not name.startswith(".") and name.lower().endswith(suffixes)
        ]
    return sorted(found)
