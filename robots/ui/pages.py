"""Paged reading, and what a menu is made of."""

import re
import textwrap
from collections.abc import Callable
from typing import NamedTuple

from ..crt import Click, Frame
from ..crt.input.keys import Key
from .display import Display
from .loop import Scene, clicked_key, folded
from .sheet import Sheet, text_width
from .theme import Theme

_KEY_COLUMN = 12
# A key before its meaning, or a diagram of keys.
_KEYS = re.compile(r"^\S.{0,8}?(?=  )|^ {2,}(?:\S +)*\S(?=  )")


class Item(NamedTuple):
    """A row of a menu."""

    label: str
    action: Callable[[], str | None] | None = None  # may say why not; a heading has none
    about: str = ""
    key: str = ""  # by default, the next free letter
    options: Callable[[], None] | None = None


def wrap(text: str, width: int) -> list[str]:
    """Each line is a paragraph. One with a wide gap is a key and its meaning, and hangs."""
    lines = []
    for paragraph in text.strip("\n").split("\n"):
        gap = paragraph.rfind("  ", 0, _KEY_COLUMN)
        indent = " " * (gap + 2) if gap > 0 else ""
        lines += textwrap.wrap(paragraph, width, subsequent_indent=indent) or [""]
    return lines


class Pager(Scene):
    """Text, a screenful at a time. Its first line is the title."""

    mouse = True

    def __init__(self, text: str, done: Callable[[], None], terminal: Display) -> None:
        self._title, _, self._text = text.partition("\n")
        self._done, self._terminal = done, terminal
        self._theme = Theme(terminal.abilities)
        self._page = 0
        self._pages = 1

    def draw(self, frame: Frame) -> None:
        lines = wrap(self._text, text_width(frame))
        height = min(frame.rows - 2, len(lines))
        self._pages = -(-len(lines) // height)
        self._page = min(self._page, self._pages - 1)
        more = self._page + 1 < self._pages
        prompt = f"Return: more ({self._page + 1}/{self._pages})  q: skip"
        prompt = prompt if more else "Press Return to go on"
        sheet = Sheet(frame, self._theme, self._title, height, [prompt])
        first = self._page * height
        for row, line in enumerate(lines[first : first + height]):
            sheet.put(row, 0, line)
            for keys in _KEYS.finditer(line):
                sheet.put(row, keys.start(), keys[0], sheet.keys)

    def press(self, key: Key) -> None:
        if isinstance(key, Click):
            key = clicked_key(self, self._terminal, key, {"q: skip": "q"}) or "enter"
        key = folded(key)
        if key in ("r", "ctrl-l"):
            self._terminal.redraw()
        elif key in ("up", "left", "page_up", "backspace"):
            self._page = max(0, self._page - 1)
        elif key in ("q", "escape") or self._page + 1 >= self._pages:
            self._done()
        else:
            self._page += 1
