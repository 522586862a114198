"""Hints, computer players and solvers. None of them sees a game's random stream."""
