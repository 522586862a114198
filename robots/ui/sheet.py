"""The frame around help, menus and scores: a title, a body and a prompt, centred on the screen."""

import re
from collections.abc import Sequence

from ..crt import Frame, Style
from .theme import CYAN, GREY, YELLOW, Theme

_WIDEST_TEXT = 76
_MARGIN = 1
_NARROWEST_WITH_MARGIN = 60
_BUTTON = re.compile(r"\[[^]]+\]")


def text_width(frame: Frame) -> int:
    return min(frame.columns - 1, _WIDEST_TEXT)


class Sheet:
    """Making one draws it. The body is then filled in with `put`."""

    def __init__(
        self, frame: Frame, theme: Theme, title: str, body_rows: int, prompt: Sequence[str]
    ) -> None:
        self._frame, self._theme = frame, theme
        self.width = text_width(frame)
        slow = theme.abilities.slow
        spare = frame.rows - 1 - body_rows - len(prompt)
        gap = int(spare >= 2)
        top = 0 if slow else max(0, spare - 2 * gap) // 2
        self.top = top + 1 + gap  # the body's first row
        self.left = 0 if slow else (frame.columns - 1 - self.width + 1) // 2
        self.body = theme.ground if theme.rich else Style.PLAIN
        self.strong = Style.PLAIN if slow else Style.BOLD
        self.keys, self.quiet = self.strong, self.body
        if theme.rich:
            self.keys, self.quiet = theme.text(YELLOW) | Style.BOLD, theme.text(GREY)
            self.strong |= self.body
        prompt_top = self.top + body_rows + gap
        for row in range(top + 1, prompt_top):
            self._band(row, "", self.body)
        self._band(top, title, Style.PLAIN if slow else theme.solid(CYAN))
        for row, line in enumerate(prompt, prompt_top):
            self._band(row, line, theme.tint(GREY) if theme.rich else Style.PLAIN)
            for button in _BUTTON.finditer(line if theme.coloured else ""):
                frame.put(row, self.left + button.start(), button[0], theme.solid(GREY))
            frame.cursor = row, self.left + len(line)

    def _band(self, row: int, text: str, style: int) -> None:
        margin = _MARGIN if self.left and self._frame.columns >= _NARROWEST_WITH_MARGIN else 0
        self._frame.put(row, self.left - margin, " " * (self.width + 2 * margin), style)
        self._frame.put(row, self.left, text[: self.width], style)

    def put(self, row: int, column: int, text: str, style: int | None = None) -> None:
        text = text[: max(0, self.width - column)]
        style = self.body if style is None else style
        self._frame.put(self.top + row, self.left + column, text, style)

    def mark(self, row: int, text: str) -> None:
        """The row that matters most. Its text should say so too, with a `>`."""
        style = Style.PLAIN if self._theme.abilities.slow else self._theme.solid(YELLOW)
        self._band(self.top + row, text, style)
