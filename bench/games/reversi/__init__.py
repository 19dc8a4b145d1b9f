"""Reversi, in Reversi Bench's notation and record format."""
