import re
import tomllib

from tests.support import REPOSITORY

NOTICE = (REPOSITORY / "NOTICE").read_text("utf-8")


def settings(name):
    return tomllib.loads((REPOSITORY / name).read_text("utf-8"))


def test_every_runtime_dependency_is_listed_with_a_licence():
    needed = {re.match(r"[\w.-]+", each)[0].lower() for each in settings("pyproject.toml")["project"]["dependencies"]}
    assert needed - set(re.findall(r"^([\w.-]+) {2,}\S", NOTICE, re.MULTILINE)) == set()


def test_every_pin_is_listed_with_its_licence():
    assert sorted(path.name for path in (REPOSITORY / "vendor").glob("*.toml")) == ["cards.toml", "core.toml"]
    core = settings("vendor/core.toml")
    headings = {f"{pin['repository']}: {pin['licence']}" for pin in settings("vendor/cards.toml").values()}
    headings.add(f"{core['package']} {core['version']}: {core['licence']}")
    assert headings - set(NOTICE.splitlines()) == set()
