"""A list to choose from, of any length."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..crt import Click, Frame
from ..crt.input.keys import Key
from .pages import Page, text_width, wrap
from .scene import Display, Scene, clicked_key, first_fitting, normalise_key
from .theme import Theme


class Item(NamedTuple):
    """A row of a menu."""

    label: str
    action: Callable[[], str | None] | None = None  # may say why not; a heading has none
    about: str = ""
    key: str = ""  # by default, the next free letter
    options: Callable[[], None] | None = None


# An item that is slow to make is given as a function, called when it comes into view.
Row = Item | Callable[[], Item]

_LETTERS = "abcdefghijklmnoprstuvwxyz"
_LABEL_COLUMN = 5
_LABEL_WIDTH = 21  # unless one on the page_index is longer
_NARROW = 72  # Below this width only the chosen item is described, under the list.
_OPTIONS = "[+]"
_BUTTONS = {"[< page]": "<", "[> page]": ">", "[<]": "<", "[>]": ">", "[q back]": "q"}
_STEPS = {"up": -1, "8": -1, "down": 1, "2": 1}
_PAGES = {"page_up": -1, "<": -1, ",": -1, "page_down": 1, ">": 1, ".": 1}


class Menu(Scene):
    """Items are chosen by their letter, by the arrows and Return, or by a click."""

    mouse = True

    def __init__(
        self,
        display: Display,
        title: str,
        rows: Callable[[], Sequence[Row]],
        leave: Callable[[], None],
        chosen: int = 0,
    ) -> None:
        self._display, self._title, self._rows, self._leave = display, title, rows, leave
        self._theme = Theme(display.abilities)
        self._chosen = chosen
        self._message = ""
        # As last drawn:
        self._height = 1
        self._row_at: dict[int, int] = {}  # by screen row
        self._options_column = 0

    def draw(self, frame: Frame) -> None:
        rows, width = self._rows(), text_width(frame)
        self._chosen = min(self._chosen, len(rows) - 1)
        narrow = width < _NARROW
        notes = wrap(self._message or _item(rows[self._chosen]).about * narrow, width)
        note_rows = min(max(len(notes) * bool(self._message), 2 * narrow), frame.rows - 4)
        self._height = height = min(len(rows), frame.rows - 2 - note_rows)
        page_index, pages = self._chosen // height, -(-len(rows) // height)
        title = self._title + f" ({page_index + 1}/{pages})" * (pages > 1)
        footer = [*[*notes, "", ""][:note_rows], self._prompt(width, rows, pages > 1)]
        page = Page(frame, self._theme, title, height, footer)
        self._row_at, self._options_column = {}, page.left + width - len(_OPTIONS) - 1
        letters = _letters(rows)
        items = [_item(row) for row in rows[page_index * height : (page_index + 1) * height]]
        label_width = max([_LABEL_WIDTH, *(len(item.label) for item in items if item.about)])
        for line, item in enumerate(items):
            self._row_at[page.top + line] = index = page_index * height + line
            item = item._replace(key=letters.get(index, ""), about=item.about * (not narrow))
            self._draw_item(page, line, item, label_width, chosen=index == self._chosen)
        frame.cursor = page.top + self._chosen % height, page.left
        frame.cursor_hidden = self._theme.coloured

    def _draw_item(
        self, page: Page, line: int, item: Item, label_width: int, *, chosen: bool
    ) -> None:
        if item.action is None:
            page.put(line, 0, item.label, page.keys)
            return
        text = f"{f'> {item.key}':{_LABEL_COLUMN}}{item.label:{label_width}} {item.about}"
        if item.options:
            room = page.width - len(_OPTIONS) - 1
            text = f"{text[:room]:{room}} {_OPTIONS}"
        if chosen:
            page.mark(line, text)
            return
        page.put(line, 2, text[2:], page.quiet)
        page.put(line, 2, item.key, page.keys)
        page.put(line, _LABEL_COLUMN, text[_LABEL_COLUMN:][: len(item.label)])

    def _prompt(self, width: int, rows: Sequence[Row], paged: bool) -> str:
        has_options = any(isinstance(row, Item) and row.options for row in rows[: len(_LETTERS)])
        options = "; + options" * has_options
        return first_fitting(
            width,
            f"Type a letter, or arrows and Return{options}  {'[< page] [> page] ' * paged}[q back]",
            f"Letter or arrows{options}  {'[<] [>] ' * paged}[q back]",
            f"{options[2:] or 'Type a letter'} {'[<] [>] ' * paged}[q back]",
        )

    def press(self, key: Key) -> None:
        rows = self._rows()
        if isinstance(key, Click) and key.row not in self._row_at:
            key = clicked_key(self, self._display, key, _BUTTONS) or ""
        key, self._message = normalise_key(key), ""
        if isinstance(key, Click):
            self._choose(rows, self._row_at[key.row], options=key.column >= self._options_column)
        elif key in _STEPS:
            self._go(rows, self._chosen + _STEPS[key], _STEPS[key])
        elif key in _PAGES:
            pages = -(-len(rows) // self._height)
            self._go(rows, (self._chosen // self._height + _PAGES[key]) % pages * self._height, 1)
        elif key in ("home", "end"):
            self._go(rows, *((0, 1) if key == "home" else (-1, -1)))
        elif key in ("q", "escape"):
            self._leave()
        elif key == "ctrl-l":
            self._display.redraw()
        elif key in ("enter", " "):
            self._choose(rows, self._chosen)
        elif key in ("+", "=", "right", "6"):
            if options := _item(rows[self._chosen]).options:
                options()
        elif (index := {v: k for k, v in _letters(rows).items()}.get(key)) is not None:
            self._choose(rows, index)

    def _go(self, rows: Sequence[Row], start: int, step: int) -> None:
        """To the first item from `start` on that is no heading."""
        indexes = ((start + step * count) % len(rows) for count in range(len(rows)))
        self._chosen = next((index for index in indexes if not _is_heading(rows[index])), 0)

    def _choose(self, rows: Sequence[Row], index: int, *, options: bool = False) -> None:
        item = _item(rows[index])
        if action := item.options if options and item.options else item.action:
            self._chosen = index
            self._message = action() or ""


def _item(row: Row) -> Item:
    return row if isinstance(row, Item) else row()


def _is_heading(row: Row) -> bool:
    return isinstance(row, Item) and row.action is None


def _letters(rows: Sequence[Row]) -> dict[int, str]:
    """Each row's key, for as long as the alphabet lasts."""
    first = list(enumerate(rows[: 2 * len(_LETTERS)]))
    own = {index: row.key for index, row in first if isinstance(row, Item) and row.key}
    waiting = (index for index, row in first if index not in own and not _is_heading(row))
    free = (letter for letter in _LETTERS if letter not in own.values())
    return own | dict(zip(waiting, free, strict=False))
