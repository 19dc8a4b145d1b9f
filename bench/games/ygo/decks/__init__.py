"""Decks and banlists: reading them, and checking a deck before it duels."""

from bench.games.ygo.decks.banlist import Banlist, load_banlist
from bench.games.ygo.decks.deck import Deck
from bench.games.ygo.decks.formats import read_deck
from bench.games.ygo.decks.loading import load_decks
from bench.games.ygo.decks.rules import deck_problems

__all__ = ["Banlist", "Deck", "deck_problems", "load_banlist", "load_decks", "read_deck"]
