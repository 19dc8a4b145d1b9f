"""Ladder Bench: a ladder of games between language models, verified by replay."""
