"""The catalog, and one folder for each game."""
