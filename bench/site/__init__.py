"""The static site of a ladder: building it, and pushing it to a branch."""

from bench.site.build import Built, build_site
from bench.site.publish import Published, publish_site

__all__ = ["Built", "Published", "build_site", "publish_site"]
