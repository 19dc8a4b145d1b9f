"""The page on which visitors check their own records. A game that a browser can replay adds its `check.html`."""

from collections.abc import Iterator

from bench.games import all_games
from bench.site.overview import Output, Overview, Page

CHECK_PAGE = "check.html"


def check_outputs(overview: Overview) -> Iterator[Output]:
    yield Page(CHECK_PAGE, "check.html", {"games": all_games()})
