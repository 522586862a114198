"""Micro Robots on a screen."""
