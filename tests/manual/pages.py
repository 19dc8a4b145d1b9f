"""The repository's Markdown, read as GitHub shows it."""

import re

from tests.support import REPOSITORY

_FOLDERS = (".github", "bench", "benchmarks", "docs", "fuzz", "templates", "tests", "training")
PAGES = sorted([*REPOSITORY.glob("*.md"), *(page for name in _FOLDERS for page in (REPOSITORY / name).rglob("*.md"))])
_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def commands(page):
    """The lines of its `sh` blocks, without their comments."""
    blocks = [block for language, block in _FENCED.findall(page.read_text("utf-8")) if language == "sh"]
    return [command for line in "".join(blocks).splitlines() if (command := re.sub(r"(^|\s)#.*", "", line).strip())]


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def relative_links(page):
    targets = re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if not re.match(r"[a-z]+:", target)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
