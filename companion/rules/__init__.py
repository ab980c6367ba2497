"""Backgammon, as immutable values and pure functions."""
