"""METHOD.md as HTML that runs nothing, loads nothing and has no link that the site cannot keep."""

from pathlib import Path
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from markupsafe import Markup

from bench.files.shipped import shipped
from bench.files.text import read_text

METHOD_NAME = "METHOD.md"


class _PlainLinks(Treeprocessor):
    def run(self, root: Element) -> None:
        for image in root.iter("img"):
            image.tag, image.text = "a", image.get("alt") or "image"
            image.attrib = {"href": image.get("src", "")}
        for link in root.iter("a"):
            if not link.get("href", "").lower().startswith(("https://", "http://", "mailto:", "#")):
                link.tag, link.attrib = "span", {}


def method_html(root: Path) -> Markup:
    own = [path for path in sorted(root.glob("*")) if path.name.lower() == METHOD_NAME.lower()]
    markdown = Markdown(extensions=["tables", "fenced_code", "toc", "sane_lists"])
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    markdown.treeprocessors.register(_PlainLinks(markdown), "plain_links", 1)
    return Markup(markdown.convert(read_text(own[0] if own else shipped(METHOD_NAME), limit=1 << 20)))
