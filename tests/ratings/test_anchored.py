import math
import random

import pytest

from bench.ratings import anchored_ratings

ANCHORS = {"low": 400, "high": 800}


def test_a_long_record_gives_the_textbook_rating_and_moves_no_anchor():
    ratings = anchored_ratings([("a", "low", 1)] * 3000 + [("low", "a", 1)] * 1000 + [("low", "high", 1)] * 50, ANCHORS)
    assert ratings["a"].value == pytest.approx(400 + 400 * math.log10(3), abs=1)
    assert (ratings["low"], ratings["high"]) == ((400, 400, 400), (800, 800, 800))


def test_only_seats_that_games_link_to_an_anchor_are_rated():
    ratings = anchored_ratings([("a", "low", 1), ("b", "a", 0.5), ("c", "d", 1)], ANCHORS)
    assert set(ratings) == {"a", "b", "low"}
    assert ratings["b"].high - ratings["b"].low > ratings["a"].high - ratings["a"].low
    assert anchored_ratings([], ANCHORS) == anchored_ratings([("c", "d", 1)], ANCHORS) == {}


@pytest.mark.parametrize("score", [0, 1])
def test_a_perfect_record_is_finite_and_wide(score):
    rating = anchored_ratings([("a", "high", score)] * 500, ANCHORS)["a"]
    assert (rating.value > 800) == bool(score)
    assert 500 < rating.high - rating.low < 4000


def test_other_peoples_games_move_no_anchored_rating():
    mine = [("a", "low", 1), ("a", "high", 0)] * 5
    assert anchored_ratings(mine, ANCHORS)["a"] == anchored_ratings(mine + [("b", "low", 1)] * 40, ANCHORS)["a"]


@pytest.mark.parametrize("games", [4, 20])
def test_the_interval_covers_the_truth(games):
    chance, covered = random.Random(games), 0
    for _ in range(300):
        truth = chance.uniform(0, 1400)
        opponents = list(ANCHORS) * (games // 2)
        results = [
            ("a", name, float(chance.random() < 1 / (1 + 10 ** ((ANCHORS[name] - truth) / 400)))) for name in opponents
        ]
        rating = anchored_ratings(results, ANCHORS)["a"]
        covered += rating.low <= truth <= rating.high
    assert covered >= 0.93 * 300
