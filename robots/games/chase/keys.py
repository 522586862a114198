"""Which key makes which move in the chase games."""

from collections.abc import Mapping
from typing import NamedTuple

_WAYS = ("nw", "n", "ne", "w", "stay", "e", "sw", "s", "se")
_CURSOR_KEYS = ("home", "up", "page_up", "left", "keypad_5", "right", "end", "down", "page_down")
_DIGITS = "789456123"
_WORDS = {
    "nw": "up-left", "n": "up", "ne": "up-right", "w": "left", "stay": "stand", "e": "right",
    "sw": "down-left", "s": "down", "se": "down-right",
    "fast": "fast teleport", "safe": "safe teleport",
}  # fmt: skip


class Keys(NamedTuple):
    moves: Mapping[str, str]  # by lower-case key; a move's first key is the one that a hint names
    as_in_vi: bool = False  # digits are a count, a capital runs, and > stands while safe

    def describe(self, move: str) -> str:
        key = next((key for key, meaning in self.moves.items() if meaning == move), "space")
        return f"{_WORDS.get(move, move)} ({key})"


def _moves(*own_layouts: str) -> dict[str, str]:
    layouts = (*own_layouts, _CURSOR_KEYS, tuple(f"keypad_{digit}" for digit in _DIGITS))
    steps = {key: way for layout in layouts for key, way in zip(layout, _WAYS, strict=True)}
    return steps | {
        " ": "stay",
        ".": "stay",
        "t": "teleport",
        "w": "wait",
        "f": "fast",
        "s": "safe",
    }


USUAL_KEYS = Keys(_moves("yuihjkbnm", _DIGITS))
SONIC_KEYS = Keys({**USUAL_KEYS.moves, "s": "sonic"})
VI_KEYS = Keys(_moves("ykuh.lbjn"), as_in_vi=True)
