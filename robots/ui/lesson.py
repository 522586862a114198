"""The record of a lesson, which a game supplies and the menu runs."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Lesson(NamedTuple):
    """An easy solo puzzle that teaches one idea. Each text must fit two lines of 50 columns."""

    idea: str  # a title, of at most 19 characters
    instruction: str  # what to do, and with which keys
    conclusion: str  # shown once the puzzle is over
    board: str  # as the option `board` gives it
    start: Callable[[Any], Any]  # given the rules, returns the state in which the puzzle begins
