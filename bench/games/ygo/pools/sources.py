"""The wanted files of a repository, from a download or a folder. Both give the same for the same commit."""

import gzip
import io
import os
import tarfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from bench.errors import LadderError
from bench.files.paths import files_under, is_safe_id
from bench.files.text import read_bytes
from bench.games.ygo.pools.pins import BANLISTS, CARDS, DECKS, PUZZLES, SCRIPTS, Pin

Files = dict[str, bytes]
"""Content by path within the repository. Each path is safe to join to a folder."""
Progress = Callable[[str], None]

ENDINGS = {SCRIPTS: ".lua", CARDS: ".cdb", PUZZLES: ".lua", BANLISTS: ".conf", DECKS: ".ydk"}
MAX_BYTES = 512 << 20
_SECONDS_BETWEEN_REPORTS = 2


class DownloadFailed(LadderError):
    """The message gives the address and the cause."""


def read_folder(pin: Pin, folder: Path) -> Files:
    paths = {Path(path).relative_to(folder).as_posix(): path for path in files_under(folder, ENDINGS[pin.name])}
    return {name: read_bytes(path, MAX_BYTES) for name, path in paths.items() if _is_wanted(pin, name)}


def download(pin: Pin, progress: Progress) -> Files:
    repository = f"{(os.environ.get('LADDER_GITHUB_URL') or 'https://github.com').rstrip('/')}/{pin.repository}"
    progress(f"{pin.name}: downloading {pin.repository} at {pin.commit[:8]}")
    if pin.files:
        return {name: _get(f"{repository}/raw/{pin.commit}/{name}", pin, progress) for name in pin.files}
    url = f"{repository}/archive/{pin.commit}.tar.gz"
    try:
        return _unpack(pin, _get(url, pin, progress))
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise DownloadFailed(f"{url}: the archive is unusable ({error})") from None


def _is_wanted(pin: Pin, name: str) -> bool:
    return name in pin.files if pin.files else is_safe_id(name) and name.lower().endswith(ENDINGS[pin.name])


def _get(url: str, pin: Pin, progress: Progress) -> bytes:
    import httpx

    data, reported = bytearray(), time.monotonic()
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=httpx.Timeout(30, connect=5)) as response:
            if response.status_code != 200:
                raise DownloadFailed(f"{url}: the server answered {response.status_code}")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > MAX_BYTES:
                    raise DownloadFailed(f"{url}: over the limit of {MAX_BYTES >> 20} MB")
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    progress(f"{pin.name}: {len(data) / 1e6:.1f} MB so far")
                    reported = time.monotonic()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DownloadFailed(f"{url}: {str(error) or type(error).__name__}") from None
    return bytes(data)


def _unpack(pin: Pin, archive: bytes) -> Files:
    """Into memory, and regular files only, so that no member can write anywhere."""
    files = {}
    with gzip.open(io.BytesIO(archive)) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
        for member in members:
            if member.offset_data + member.size > MAX_BYTES:
                raise tarfile.TarError(f"it unpacks to over {MAX_BYTES >> 20} MB")
            name = member.name.partition("/")[2]
            if member.isreg() and _is_wanted(pin, name) and (content := members.extractfile(member)):
                files[name] = content.read()
        # The checksum is at the very end, past where tar stops reading.
        stream.read(1 << 20)
    return files
