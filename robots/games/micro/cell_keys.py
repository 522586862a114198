"""Typing a cell: its colour and its number, in either order."""

from .board import COLOURS

NUMBERS = tuple("123456")


def is_part(key: str) -> bool:
    return key.upper() in (*COLOURS, *NUMBERS)


def joined(typed: str, key: str) -> str:
    """A whole cell, or else the half now typed. A second colour or number corrects the first."""
    key = key.upper()
    if not typed or (typed in NUMBERS) == (key in NUMBERS):
        return key
    return typed + key if key in NUMBERS else key + typed
