"""Strength from every move: the engine's grade of each, and what those say of a seat."""
