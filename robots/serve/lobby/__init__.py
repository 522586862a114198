"""The lobby: games that visitors at several stations play or watch together."""
