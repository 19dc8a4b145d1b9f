"""Fit the move-quality rating to the anchors and the fitted kinds. It never sees a held-out player."""

from statistics import fmean, linear_regression, variance

from bench.games.reversi.analysis.quality import Mapping, log_loss
from benchmarks.corpus import SCALE, Corpus
from benchmarks.flawed import FITTED, by_name

FEWEST_GAMES = 16


def fit_mapping(corpus: Corpus) -> Mapping:
    """The error between kinds comes from leaving each kind out of the fit in turn."""
    truth, players = SCALE | corpus.strengths, {}
    for name in [*SCALE, *by_name(FITTED)]:
        losses = [loss for _, moves in corpus.games.get(name, []) if (loss := log_loss(moves)) is not None]
        if len(losses) >= FEWEST_GAMES:
            players[name] = losses

    def line(without_kind: str | None) -> tuple[float, float]:
        names = [name for name in players if name.split(":")[0] != without_kind]
        return linear_regression([fmean(players[name]) for name in names], [truth[name] for name in names])

    squares = []
    for name, losses in players.items():
        slope, intercept = line(name.split(":")[0])
        squares.append((intercept + slope * fmean(losses) - truth[name]) ** 2)
    slope, intercept = line(None)
    game_spread = abs(slope) * fmean(map(variance, players.values())) ** 0.5
    return Mapping(round(intercept), round(slope), round(game_spread), round(fmean(squares) ** 0.5))
