"""Micro Robots, by Andreas Kuhnekath."""
