"""Pure functions from results to ratings."""

from bench.ratings.adaptive import Goal, Scheduler
from bench.ratings.anchored import Anchored, anchored_ratings
from bench.ratings.bradley_terry import classic_ratings
from bench.ratings.sequential import Glicko, elo_ratings, glicko_ratings
from bench.ratings.table import Advantage, Rating, Table, rate, rate_table
from bench.ratings.tally import Result

__all__ = [
    "Advantage",
    "Anchored",
    "Glicko",
    "Goal",
    "Rating",
    "Result",
    "Scheduler",
    "Table",
    "anchored_ratings",
    "classic_ratings",
    "elo_ratings",
    "glicko_ratings",
    "rate",
    "rate_table",
]
