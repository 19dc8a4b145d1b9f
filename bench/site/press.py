"""Turning outputs into files, in whichever process is asked to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import Environment
from jinja2.bccache import Bucket, BytecodeCache

from bench.config import Config
from bench.site.folder import Receipt, SiteWriter
from bench.site.overview import File, Output
from bench.site.rendering import environment


class _Compiled(BytecodeCache):
    """In memory. Jinja leaves out an entry whose source has changed."""

    def __init__(self) -> None:
        self.by_name: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key in self.by_name:
            bucket.bytecode_from_string(self.by_name[bucket.key])

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.by_name[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _Compiled()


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

    def compile_templates(self) -> dict[str, bytes]:
        """For `take_compiled` in another process of this build. Code is never taken from a cache on disk."""
        for name in self.jinja.list_templates(["html"]):
            self.jinja.get_template(name)
        return _COMPILED.by_name

    def take_compiled(self, compiled: Mapping[str, bytes]) -> None:
        _COMPILED.by_name.update(compiled)

    def write(self, output: Output) -> Receipt:
        if isinstance(output, File):
            return self.writer.place(output.address, output.content)
        place = {"config": self.config, "top": "../" * output.address.count("/"), "address": output.address}
        text = self.jinja.get_template(output.template).render({**self.context, **place, **output.context})
        return self.writer.place(output.address, text)


@lru_cache(maxsize=1)
def _environment(_templates: str) -> Environment:
    """A process compiles each template once, until one of them is edited."""
    jinja = environment()
    jinja.bytecode_cache = _COMPILED
    return jinja
