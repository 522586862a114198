"""Frames, and the bytes that draw them."""
