"""Wilson's score interval for a share."""

from math import sqrt

from bench.ratings.bradley_terry import Z_95


def wilson_bounds(share: float, pull: float) -> tuple[float, float]:
    """`pull` is the squared critical value over the effective size of the sample."""
    centre, margin = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0.0, (centre - margin) / (1 + pull)), min(1.0, (centre + margin) / (1 + pull))


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """At 95%, to six places. With no trial, any share is possible."""
    if not trials:
        return 0.0, 1.0
    low, high = wilson_bounds(successes / trials, Z_95**2 / trials)
    return round(low, 6), round(high, 6)
