"""Decides what happened in the game from what was seen and what it was told."""
