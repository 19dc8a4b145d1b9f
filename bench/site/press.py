"""Turning outputs into files, in whichever process is asked to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import Environment

from bench.config import Config
from bench.site.folder import Receipt, SiteWriter
from bench.site.overview import File, Output
from bench.site.rendering import environment


@dataclass(frozen=True)
class Press:
    writer: SiteWriter
    config: Config
    context: Mapping[str, object]
    """For every template."""
    templates: str
    """A digest of them all."""

    @property
    def jinja(self) -> Environment:
        return _environment(self.templates)

    def write(self, output: Output) -> Receipt:
        if isinstance(output, File):
            return self.writer.place(output.address, output.content)
        place = {"config": self.config, "top": "../" * output.address.count("/"), "address": output.address}
        text = self.jinja.get_template(output.template).render({**self.context, **place, **output.context})
        return self.writer.place(output.address, text)


@lru_cache(maxsize=1)
def _environment(_templates: str) -> Environment:
    """A process compiles each template once, until one of them is edited."""
    return environment()
