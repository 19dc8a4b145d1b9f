"""Hashes of what a kept result depends on: a record's content, and the product's own code."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import pydantic

from bench.errors import BadFile
from bench.files.paths import files_under
from bench.files.shipped import shipped
from bench.files.text import read_bytes

_PACKAGE = Path(__file__).resolve().parent.parent
_MOST_BYTES = 256 << 20


def file_digest(file: str | Path) -> str | None:
    """None for a link, and for what is not a readable file of a sane size."""
    try:
        return None if os.path.islink(file) else hashlib.sha256(read_bytes(file, _MOST_BYTES)).hexdigest()
    except BadFile:
        return None


def folder_digest(folder: Path) -> str:
    """Of the names and contents of its files, wherever the folder is."""
    top = len(str(folder))
    files = [file for file in files_under(folder, "") if "__pycache__" not in file[top:]]
    return hashlib.sha256(
        repr([(file[top:], file_digest(os.path.realpath(file))) for file in files]).encode()
    ).hexdigest()


@cache
def code_digest() -> str:
    """Of the whole package as this process first saw it, its pins, and what reads records for it."""
    parts = folder_digest(_PACKAGE), folder_digest(shipped("vendor")), sys.version_info[:2], pydantic.VERSION
    return hashlib.sha256(repr(parts).encode()).hexdigest()
