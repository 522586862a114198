"""The menu of games, and all that it leads to. It is imported only when it is opened."""
