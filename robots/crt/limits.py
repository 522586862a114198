"""Limits that descriptions and links share."""

MAX_SIDE = 1000  # a screen's rows or columns
