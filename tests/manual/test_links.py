from tests.manual.pages import PAGES, anchors, relative_links
from tests.support import REPOSITORY


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_relative_link_and_anchor_resolves():
    links = [(page, link) for page in PAGES for link in relative_links(page)]
    assert (REPOSITORY / "README.md", "METHOD.md#trust") in links
    assert [f"{page.relative_to(REPOSITORY)}: {link}" for page, link in links if not resolves(page, link)] == []


def test_the_readme_lists_every_doc():
    docs = {f"docs/{page.name}" for page in (REPOSITORY / "docs").glob("*.md")}
    assert docs - set(relative_links(REPOSITORY / "README.md")) == set()
