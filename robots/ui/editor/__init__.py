"""The board editor: what is the same for every game."""
