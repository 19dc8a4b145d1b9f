"""Which league a game belongs to."""

from functools import cache

from bench.games.results import League
from bench.games.reversi.clock import STANDARD_MINUTES

RANKED_SIZE = 8


@cache
def league_for(
    size: int, clock_minutes: float | None = None, confidence: bool = False, openings: bool = False
) -> League:
    """A game with no clock is taken to follow the standard limit, as Reversi Bench's games do."""
    key, title = f"reversi-{size}x{size}", f"Reversi {size}×{size}"
    minutes = clock_minutes or STANDARD_MINUTES
    if minutes != STANDARD_MINUTES:
        key, title = f"{key}-clock-{minutes:g}", f"{title}, {minutes:g}-minute clock"
    if confidence:
        key, title = f"{key}-confidence", f"{title}, confidence games"
    if openings:
        key, title = f"{key}-openings", f"{title}, balanced openings"
    conditions: tuple[tuple[str, str], ...] = (
        ("Board", f"{size}×{size}"),
        ("Time for a move", f"{minutes:g} minutes"),
        ("Protocol", "moves with forecasts" if confidence else "moves only"),
    )
    if openings:
        conditions += (("Start", "a balanced opening, drawn from the seed"),)
    return League(key, "reversi", title, conditions)


STANDARD_LEAGUE = league_for(RANKED_SIZE)
