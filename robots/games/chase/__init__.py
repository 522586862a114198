"""The chase games: one engine, and the values that make each game of it."""
