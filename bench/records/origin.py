"""Where this copy of Ladder Bench came from, so that a new ladder's workflows can install the same one."""

import json
import re
import shutil
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from bench.config import Product
from bench.errors import LadderError
from bench.files.git import Git


def installed_product() -> Product:
    """Raises `LadderError`, with the reason, if no other machine could install this copy."""
    try:
        direct_url = metadata.distribution("ladder-bench").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        direct_url = None
    return product_from(direct_url)


def product_from(direct_url: str | None) -> Product:
    """From an installer's direct_url.json."""
    match json.loads(direct_url or "{}"):
        case {"url": str(url), "vcs_info": {"vcs": "git", "commit_id": str(commit)}}:
            return _product(url, commit)
        case {"url": str(url), "dir_info": _}:
            from urllib.request import url2pathname

            return _of_checkout(Path(url2pathname(urlsplit(url).path)))
    raise LadderError("this copy was not installed from git")


def _of_checkout(folder: Path) -> Product:
    git = Git(folder)
    if not shutil.which("git") or not (folder / ".git").exists():
        raise LadderError("this copy was not installed from a git checkout")
    remotes = sorted((git.ask("remote") or "").split(), key=lambda remote: remote != "origin")
    for remote in remotes:
        if git.ask("for-each-ref", "--contains", "HEAD", f"refs/remotes/{remote}/"):
            return _product(git.do("config", f"remote.{remote}.url"), git.do("rev-parse", "HEAD"))
    raise LadderError("this copy's commit is not pushed" if remotes else "this copy's checkout has no remote")


def _product(url: str, commit: str) -> Product:
    """Always over HTTPS and with no user or token: a runner has no SSH key, and ladder.toml is public."""
    if short := re.fullmatch(r"([^/]+@)?([^/:]{2,}):(?!//)/?(.+)", url):
        url = f"ssh://{short[2]}/{short[3]}"
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2] if parts.scheme == "https" else parts.hostname
    if parts.scheme not in ("https", "ssh") or not host or not re.fullmatch(r"[0-9a-f]{40}", commit):
        raise LadderError("this copy came from a repository that GitHub cannot reach")
    return Product(repository=f"https://{host}{parts.path.replace(' ', '%20')}", commit=commit)
