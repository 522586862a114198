"""Ricochet Robots, by Alex Randolph."""
