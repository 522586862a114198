"""Pages of text: the layout that help, menus and scores share, and a pager."""

import re
import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from ..draw.abilities import ALL_ABILITIES
from ..draw.frame import Frame
from ..draw.row import RIGHT_HALF
from ..draw.style import Style
from ..draw.text import to_cells
from ..input.keys import Key
from .banner import fit_banner, wrap_cells
from .prompt import add_buttons
from .scene import Display, Scene, normalise_key
from .theme import CYAN, GREY, YELLOW, Theme

_WIDEST_TEXT = 76
_MARGIN = 1
_NARROWEST_WITH_MARGIN = 60
_BUTTON = re.compile(r"\[[^]]+\]")
_KEY_COLUMN = 12  # a key's meaning starts before this column
# Matches a key's name at the start of a line, or an indented diagram of keys. Two spaces end both.
_KEYS = re.compile(r"^\S.{0,8}?(?=  )|^ {2,}(?:\S +)*\S(?=  )")


def wrap(text: str, width: int) -> list[str]:
    """Wrap each line as a paragraph.

    A line with two spaces near its start is a key and its meaning, and gets a hanging indent.
    """
    lines = []
    for paragraph in text.strip("\n").split("\n"):
        gap = paragraph.rfind("  ", 0, _KEY_COLUMN)
        indent = " " * (gap + 2) if gap > 0 else ""
        parts = textwrap.wrap(paragraph, width, subsequent_indent=indent)
        if not paragraph.isascii() and any(Frame.width_of(part) > width for part in parts):
            parts = wrap_cells(paragraph.expandtabs(), width, ALL_ABILITIES)  # wide characters
        lines += parts or [""]
    return lines


def clip(text: str, width: int) -> str:
    """The start of the text that fits in so many columns."""
    if text.isascii():
        return text[: max(0, width)]
    cells = to_cells(text)
    return "".join(cells[: max(0, width - (cells[width : width + 1] == (RIGHT_HALF,)))])


def text_width(frame: Frame) -> int:
    return min(frame.columns - 1, _WIDEST_TEXT)


class Page:
    """A centred layout of a title, a body and a prompt.

    The constructor draws the title, the prompt and the empty body. The caller then fills the body
    with `put`, in the styles `body`, `strong`, `keys` and `quiet`. The keys that the prompt's last
    line names can be clicked.
    """

    def __init__(
        self,
        frame: Frame,
        theme: Theme,
        title: str,
        body_rows: int,
        prompt: Sequence[str],
        banner: Sequence[str] = (),
    ) -> None:
        """The `banner` goes above the title, in the rows that are left over."""
        self._frame, self._theme = frame, theme
        self.width = text_width(frame)
        slow = theme.abilities.slow  # On a slow line, centring and styles cost too many bytes.
        spare = frame.rows - 1 - body_rows - len(prompt)
        banner = fit_banner(banner, self.width, spare, theme.abilities)
        spare -= len(banner)
        gap = int(spare >= 2)
        top = len(banner) + (0 if slow else max(0, spare - 2 * gap) // 2)
        self.top = top + 1 + gap  # the body's first row
        self.left = 0 if slow else (frame.columns - self.width) // 2
        self.body = theme.background if theme.rich else Style.PLAIN
        self.strong = Style.PLAIN if slow else Style.BOLD
        self.keys, self.quiet = self.strong, self.body
        if theme.rich:
            self.keys, self.quiet = theme.text(YELLOW) | Style.BOLD, theme.text(GREY)
            self.strong |= self.body
        for row, line in enumerate(banner, top - len(banner)):
            self._fill_row(row, "", self.body)
            frame.centre(row, line, self.keys)
        prompt_top = self.top + body_rows + gap
        for row in range(top + 1, prompt_top):
            self._fill_row(row, "", self.body)
        self._fill_row(top, title, theme.solid(CYAN) if title and not slow else Style.PLAIN)
        for row, line in enumerate(prompt, prompt_top):
            self._fill_row(row, line, theme.tint(GREY) if theme.rich else Style.PLAIN)
            for button in _BUTTON.finditer(line if theme.coloured and line.isascii() else ""):
                frame.put(row, self.left + button.start(), button[0], theme.solid(GREY))
            frame.cursor = row, self.left + len(line)
        add_buttons(frame, frame.cursor[0], self.left, prompt[-1][: self.width])

    def _fill_row(self, row: int, text: str, style: int) -> None:
        margin = _MARGIN if self.left and self._frame.columns >= _NARROWEST_WITH_MARGIN else 0
        self._frame.put(row, self.left - margin, " " * (self.width + 2 * margin), style)
        self._frame.write(row, self.left, clip(text, self.width), style)

    def put(self, row: int, column: int, text: str, style: int | None = None) -> None:
        """Write text at a position relative to the body, clipped to the page's width."""
        text = clip(text, self.width - column)
        style = self.body if style is None else style
        self._frame.write(self.top + row, self.left + column, text, style)

    def highlight(self, row: int, text: str) -> None:
        """Write a selected row. Some terminals show no highlight, so start the text with `>`."""
        style = Style.PLAIN if self._theme.abilities.slow else self._theme.solid(YELLOW)
        self._fill_row(self.top + row, text, style)


def draw_message(
    frame: Frame,
    theme: Theme,
    title: str,
    text: str,
    prompt: str,
    error: str = "",
    buttons: Sequence[str] = (),
) -> None:
    """Draw a page with as much of the text as fits, any error, and rows that name keys to click."""
    room = frame.rows - len(buttons)
    errors = ["", *wrap(error, text_width(frame))][: room // 2] if error else []
    lines = wrap(text, text_width(frame))[: room - 2 - len(errors)] + errors
    page = Page(frame, theme, title, len(lines) + len(buttons), [prompt])
    for row, line in enumerate(lines):
        page.put(row, 0, line)
    for row, line in enumerate(buttons, len(lines)):
        page.put(row, 0, line, page.keys)
        add_buttons(frame, page.top + row, page.left, line)


class Pager(Scene):
    """A scene that shows a text one page at a time. The text's first line is the title."""

    click_key, redraw_key = "enter", "r"

    def __init__(self, text: str, done: Callable[[], object], display: Display) -> None:
        self._title, _, body = text.partition("\n")
        self._wrapped = lru_cache(1)(partial(wrap, body))  # A long text is slow to wrap.
        self._done, self._theme = done, Theme(display.abilities)
        self._page_index = 0
        self._page_count = 1  # as last drawn

    def draw(self, frame: Frame) -> None:
        lines = self._wrapped(text_width(frame))
        height = min(frame.rows - 2, len(lines))
        self._page_count = -(-len(lines) // height)
        self._page_index = min(self._page_index, self._page_count - 1)
        prompt = "Press Return to go on"
        if self._page_index + 1 < self._page_count:
            prompt = f"Return: more ({self._page_index + 1}/{self._page_count})  q: skip"
        page = Page(frame, self._theme, self._title, height, [prompt])
        first = self._page_index * height
        for row, line in enumerate(lines[first : first + height]):
            page.put(row, 0, line)
            for keys in _KEYS.finditer(line if line.isascii() else ""):
                page.put(row, keys.start(), keys[0], page.keys)

    def question(self) -> object:
        return self._page_index

    def press(self, key: Key) -> None:
        key = normalise_key(key)
        if key in ("up", "left", "page_up", "backspace"):
            self._page_index = max(0, self._page_index - 1)
        elif key in ("q", "escape") or self._page_index + 1 >= self._page_count:
            self._done()
        else:
            self._page_index += 1
