"""The play loop, and the scenes and views that run in it."""
