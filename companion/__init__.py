"""Backgammon Companion: watches a board, referees the game and logs the match."""
