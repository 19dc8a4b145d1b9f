"""What deck files and banlist files have in common."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.errors import BadFile
from bench.files.text import decode, plain_forms, read_bytes

PASSCODE = r"0*([0-9]{1,10})"
COMMENT = re.compile(r"#|--|//|;")
_INVISIBLE = re.compile("[\x00\x1a\u200b-\u200f\u2060\ufeff]")
_MAX_SHOWN = 100
_MAX_LINES = 500_000


def numbered_lines(path: Path, limit: int) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. All that matters is ASCII, so a comment may be in any encoding."""
    text = _INVISIBLE.sub("", decode(read_bytes(path, limit), errors="replace"))
    if text.count("\n") > _MAX_LINES:
        raise BadFile(path, "too-large", f"over {_MAX_LINES:,} lines, which no deck or banlist has; check the path")
    for number, line in enumerate(text.split("\n"), start=1):
        if plain := " ".join(plain_forms(line).split()):
            yield number, plain


def without_comment(line: str) -> str:
    return COMMENT.split(line, maxsplit=1)[0].strip()


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(problems: Sequence[str]) -> str:
    if len(problems) == 1:
        return problems[0]
    more = [f"and {len(problems) - _MAX_SHOWN:,} more"] if len(problems) > _MAX_SHOWN else []
    return "\n  ".join([f"{len(problems):,} problems:", *problems[:_MAX_SHOWN], *more])
