"""Puzzles: set positions that one seat must win."""
