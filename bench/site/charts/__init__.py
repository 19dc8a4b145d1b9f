"""Charts, drawn as inline SVG when the site is built."""

from collections.abc import Iterator

from bench.site.addresses import charts_page
from bench.site.charts.shapes import Chart
from bench.site.overview import Output, Overview, Page

__all__ = ["Chart", "chart_outputs", "headline_charts"]


def chart_outputs(overview: Overview) -> Iterator[Output]:
    for key, entries in overview.by_league.items():
        context = {"league": entries[0].played.league, "charts": [], "missing": [], "basis": "", "decks": False}
        yield Page(charts_page(key), "charts/league.html", context)
    yield Page("puzzles/charts.html", "charts/puzzles.html", {"boards": []})


def headline_charts(overview: Overview, key: str) -> list[Chart]:
    return []
