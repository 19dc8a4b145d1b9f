"""Pure functions from results to ratings."""

from bench.ratings.bradley_terry import classic_ratings
from bench.ratings.table import Rating, rate
from bench.ratings.tally import Result

__all__ = ["Rating", "Result", "classic_ratings", "rate"]
