"""What YGO-Bench's web lab served, with its JSON keys: cards, decks, art and replays."""
