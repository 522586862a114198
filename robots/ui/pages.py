"""Scenes of plain text: paged reading, and menus."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..crt import Click, Frame, Style
from ..crt.input.keys import Key
from .loop import Scene, first_fitting, folded

_WIDEST_TEXT = 76


def wrap(text: str, width: int) -> list[str]:
    """Each line is a paragraph. One with a wide gap is a key and its meaning, and hangs."""
    lines = []
    for paragraph in text.strip("\n").split("\n"):
        gap = paragraph.rfind("  ", 0, 12)
        indent = " " * (gap + 2) if gap > 0 else ""
        lines += textwrap.wrap(paragraph, width, subsequent_indent=indent) or [""]
    return lines


class Pager(Scene):
    """Text under a title, a screenful at a time."""

    def __init__(self, text: str, done: Callable[[], None], redraw: Callable[[], None]) -> None:
        self._text, self._done, self._redraw = text, done, redraw
        self._page = 0
        self._pages = 1

    def draw(self, frame: Frame) -> None:
        lines = wrap(self._text, min(frame.columns - 1, _WIDEST_TEXT))
        height = frame.rows - 1
        self._pages = -(-len(lines) // height)
        self._page = min(self._page, self._pages - 1)
        first = self._page * height
        for row, line in enumerate(lines[first : first + height]):
            frame.put(row, 0, line, Style.PLAIN if first + row else Style.BOLD | Style.GREEN)
        more = self._page + 1 < self._pages
        prompt = f"Return: more ({self._page + 1}/{self._pages})  q: skip"
        prompt = prompt if more else "Press Return to go on"
        frame.put(height, 0, prompt, Style.CYAN)
        frame.cursor = height, len(prompt)

    def press(self, key: Key) -> None:
        key = folded(key)
        if key in ("r", "ctrl-l"):
            self._redraw()
        elif key in ("up", "left", "page_up", "backspace"):
            self._page = max(0, self._page - 1)
        elif key in ("q", "escape") or self._page + 1 >= self._pages:
            self._done()
        else:
            self._page += 1


class Item(NamedTuple):
    label: str
    action: Callable[[], str | None]  # may return why it cannot be done


class Menu(Scene):
    """Items are chosen by their letter, by the arrows and Return, or by a click."""

    mouse = True
    _LETTERS = "abcdefghijklmnop"

    def __init__(
        self, title: str, items: Callable[[], Sequence[Item]], leave: Callable[[], None]
    ) -> None:
        self._title, self._items, self._leave = title, items, leave
        self._chosen = 0
        self._first = 0
        self._message = ""

    def draw(self, frame: Frame) -> None:
        items = self._items()
        width = frame.columns - 1
        prompt = first_fitting(
            width,
            "Type a letter, or arrows and Return; q goes back",
            "Letter or arrows; q goes back",
        )
        footer = wrap(self._message or prompt, width)
        height = frame.rows - 1 - len(footer)
        self._first = max(0, self._chosen - height + 1)
        hidden = len(items) > self._first + height
        frame.put(0, 0, self._title + " (more below)" * hidden, Style.BOLD | Style.GREEN)
        for index in range(self._first, min(len(items), self._first + height)):
            mark = ">" if index == self._chosen else " "
            line = f"{mark} {self._LETTERS[index]}  {items[index].label}"
            frame.put(1 + index - self._first, 0, line, Style.YELLOW * (index == self._chosen))
        for row, line in enumerate(footer, frame.rows - len(footer)):
            frame.put(row, 0, line, Style.CYAN)
        frame.cursor = 1 + self._chosen - self._first, 0

    def press(self, key: Key) -> None:
        key, items, self._message = folded(key), self._items(), ""
        index = -1
        if isinstance(key, Click):
            index = key.row - 1 + self._first if key.row else -1
        elif key in ("up", "8", "down", "2"):
            self._chosen = (self._chosen + (1 if key in ("down", "2") else -1)) % len(items)
        elif key in ("q", "escape"):
            self._leave()
        elif key in ("enter", " "):
            index = self._chosen
        elif len(key) == 1:
            index = self._LETTERS.find(key)
        if 0 <= index < len(items):
            self._chosen = index
            self._message = items[index].action() or ""
