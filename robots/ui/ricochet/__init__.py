"""Ricochet Robots on a screen."""
