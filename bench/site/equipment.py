"""The pages of what seats play with, such as decks."""

from collections.abc import Iterator

from bench.site.addresses import equipment_page
from bench.site.overview import Output, Overview, Page


def equipment_outputs(overview: Overview) -> Iterator[Output]:
    for key, entries in overview.by_league.items():
        for label in sorted({label for entry in entries for label in entry.played.equipment or ()}):
            yield Page(equipment_page(key, label), "base.html")
    yield Page("decks/index.html", "base.html")
