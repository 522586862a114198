"""Matches, saved games, scores, the referee's base and background jobs. It knows no game."""
