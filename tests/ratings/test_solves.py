import random

import pytest

from bench.ratings import Solve, SolveRate, known_total, rates_by_attempt, rates_by_difficulty, wilson_interval


# Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II, method 3.
@pytest.mark.parametrize(
    ("solved", "tried", "bounds"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilsons_interval_has_its_published_values(solved, tried, bounds):
    assert wilson_interval(solved, tried) == pytest.approx(bounds, abs=5e-5)


def test_the_rates_by_attempt_rise_to_the_whole_and_those_by_difficulty_add_up_to_it():
    dice = random.Random(1)
    for _ in range(200):
        tries = [Solve(dice.random() < 0.5, dice.randint(1, 5), dice.choice([None, 1, 7])) for _ in range(30)]
        whole, steps = SolveRate.of(tries), list(rates_by_attempt(tries).values())
        assert steps == sorted(steps, key=lambda rate: rate.solved)
        assert steps[-1] == whole
        assert sum(rate.solved for rate in rates_by_difficulty(tries).values()) == whole.solved
        assert 0 <= whole.low <= whole.value <= whole.high <= 1


def test_one_unknown_part_makes_a_total_unknown():
    assert [known_total(parts) for parts in ([1, 2], [1, None], [0], [])] == [3, None, 0, None]
