"""Simulations of the ratings and of adaptive scheduling, on games drawn from the Bradley-Terry model."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import random
import statistics
import time
from itertools import cycle

from bench.ratings import Goal, Scheduler, anchored_ratings, rate

SEATS = 20
LADDER = {f"anchor-{rating:04}": rating for rating in range(0, 2001, 200)}


def pair_of_games(chance: random.Random, truth: dict[str, float], first: str, second: str) -> list:
    odds = 1 / (1 + 10 ** ((truth[second] - truth[first]) / 400))
    return [(first, second, float(chance.random() < odds)) for _ in range(2)]


def coverage(games: int, spread: float, fields: int) -> tuple[float, float]:
    """The share of intervals that hold the truth, and their median width. Each round pairs the seats at random."""
    chance, covered, widths = random.Random(f"{games} {spread}"), 0, []
    for _ in range(fields):
        truth = {f"seat-{number}": chance.gauss(0, spread) for number in range(SEATS)}
        results = []
        for _ in range(games):
            names = chance.sample(list(truth), SEATS)
            results += [pair_of_games(chance, truth, *names[at : at + 2])[0] for at in range(0, SEATS, 2)]
        ratings = rate(results)
        for name, rating in ratings.items():
            middle = statistics.fmean(truth[other] for other in truth if ratings[other].group == rating.group)
            covered += rating.low <= 1500 + truth[name] - middle <= rating.high
            widths.append(rating.high - rating.low)
    return covered / len(widths), statistics.median(widths)


def place(seed: int, adaptive: bool, width: float = 250) -> tuple[int, bool]:
    """The games that it takes to place a newcomer, and whether the interval then holds the truth."""
    chance, results = random.Random(seed), []
    truth = {**LADDER, "new": chance.uniform(0, 2000)}
    in_turn, costs = cycle(chance.sample(list(LADDER), len(LADDER))), {("new", name): 1.0 for name in LADDER}
    while not (scheduler := Scheduler(results, LADDER, Goal(["new"], width), LADDER)).is_settled:
        for pairing in scheduler.choose(costs, 2) if adaptive else [("new", next(in_turn)) for _ in range(2)]:
            results += pair_of_games(chance, truth, *pairing)
    rating = anchored_ratings(results, LADDER)["new"]
    return len(results), rating.low <= truth["new"] <= rating.high


def order(seed: int, gap: float, looks: int) -> bool | None:
    """Up to 200 games, checked every four. Whether the order that it stopped on is right; None if it never stopped."""
    chance, results, truth = random.Random(seed), [], {"better": gap, "worse": 0}
    for _ in range(50):
        results += pair_of_games(chance, truth, *truth) + pair_of_games(chance, truth, *truth)
        if Scheduler(results, {}, Goal(list(truth), None, looks), ()).is_settled:
            return gap > 0 and sum(score for *_, score in results) > len(results) / 2
    return None


if __name__ == "__main__":
    for spread in (50, 400):
        for games in (4, 20, 100):
            share, width = coverage(games, spread, fields=200)
            print(f"spread {spread}, {games} games a seat: {share:.1%} covered, median width {width:.0f} (target: 93%)")
    for adaptive, runs in ((True, 600), (False, 200)):
        games, covered = zip(*(place(seed, adaptive) for seed in range(runs)), strict=True)
        way = "adaptive" if adaptive else "uniform"
        print(f"{way}: {statistics.fmean(games):.0f} games, {sum(covered) / runs:.1%} covered")
    for gap, looks in ((0, 1), (0, 51), (50, 51), (200, 51)):
        ends = [order(seed, gap, looks) for seed in range(200)]
        print(f"gap {gap}, allowing for {looks} looks: {ends.count(True) / 2}% right, {ends.count(False) / 2}% wrong")
    chance = random.Random(1)
    truth = {f"seat-{number}": chance.gauss(0, 300) for number in range(500)}
    names = list(truth)
    results = [pair_of_games(chance, truth, *chance.sample(names, 2))[0] for _ in range(100_000)]
    began = time.perf_counter()
    rate(results)
    print(f"500 seats, 100,000 results: {time.perf_counter() - began:.2f} s (target: 2)")
