"""Pure functions from results to ratings."""

from bench.ratings.anchored import Anchored, anchored_ratings
from bench.ratings.bradley_terry import classic_ratings
from bench.ratings.table import Rating, rate
from bench.ratings.tally import Result

__all__ = ["Anchored", "Rating", "Result", "anchored_ratings", "classic_ratings", "rate"]
