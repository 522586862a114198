"""Matches: their history, clocks and computer seats, and what is kept of them."""
