"""Where each page lives, relative to the top of the site. An address depends on one name and nothing else."""

import hashlib
import re
import unicodedata
from functools import lru_cache
from pathlib import PurePosixPath


@lru_cache(maxsize=1 << 16)
def slug(name: str, readable: str | None = None) -> str:
    """Safe on any file system. The hash keeps apart names that differ only in case, script or length."""
    plain = unicodedata.normalize("NFKD", name if readable is None else readable).encode("ascii", "ignore")
    words = "-".join(re.findall("[a-z0-9]+", plain.decode().lower()))[:48].rstrip("-")
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:12]
    return f"{words}-{digest}" if words else digest


def record_label(path: str) -> str:
    """`matches/s1/g001.json` is known to people as `s1/g001`."""
    return path.partition("/")[2].rpartition(".")[0] or path


def seat_page(name: str) -> str:
    return f"seats/{slug(name)}.html"


def game_page(path: str) -> str:
    return f"games/{slug(path, record_label(path))}.html"


def record_file(path: str) -> str:
    return f"records/{slug(path, record_label(path))}{PurePosixPath(path).suffix.lower()}"


def schema_file(game: str) -> str:
    return f"data/{game}.schema.json"


def numbered(first_page: str, number: int) -> str:
    return first_page if number == 1 else f"{first_page.removesuffix('.html')}.{number}.html"
