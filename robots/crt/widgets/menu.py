"""The menu widget."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..draw.frame import Frame
from ..input.keys import Key
from .pages import Page, text_width, wrap
from .scene import Display, Scene, first_fitting, normalise_key
from .theme import Theme


class Item(NamedTuple):
    """One row of a menu: an entry that can be chosen, or a heading."""

    label: str
    # If the action fails, it returns the reason, which is shown. A heading has no action.
    action: Callable[[], str | None] | None = None
    about: str = ""
    key: str = ""  # by default, the next free letter
    options: Callable[[], None] | None = None  # opens the item's page of options


# An item that is slow to make is given as a function, called when it comes into view.
MenuRow = Item | Callable[[], Item]

_LETTERS = "abcdefghijklmnprstuvwxyz"  # q and o leave the menu
_LABEL_COLUMN = 5
_LABEL_WIDTH = 21  # unless one on the page is longer
_NARROW = 72  # Below this width only the selected item is described, under the list.
_OPTIONS = "[+]"
_STEPS = {"up": -1, "8": -1, "down": 1, "2": 1}
_PAGES = {"page_up": -1, "<": -1, ",": -1, "page_down": 1, ">": 1, ".": 1}


class Menu(Scene):
    """A scene that lists items, on several pages if need be.

    An item is chosen by its letter, by the arrows and Return, or by a click.
    """

    def __init__(
        self,
        display: Display,
        title: str,
        rows: Callable[[], Sequence[MenuRow]],
        leave: Callable[[], None],
        selected: int = 0,
        close: Callable[[], None] = lambda: None,
        banner: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        """`leave` goes back by one menu. `close` is for o and Tab, the keys that open the menu."""
        self._close, self._banner = close, banner
        self._title, self._rows, self._leave = title, rows, leave
        self._theme = Theme(display.abilities)
        self._selected = selected
        self._message = ""
        self._height = 1  # of a page, as last drawn

    def draw(self, frame: Frame) -> None:
        rows, width = self._rows(), text_width(frame)
        self._selected = min(self._selected, len(rows) - 1)
        narrow = width < _NARROW
        about = _item(rows[self._selected]).about if narrow else ""
        notes = wrap(self._message or about, width)
        # A narrow menu reserves rows for descriptions, so that moving does not change its height.
        note_rows = max(len(notes) if self._message else 0, 2 if narrow else 0)
        banner = self._banner()
        room = frame.rows - 2 - bool(banner)  # A banner gets more rows only if they are left over.
        note_rows = min(note_rows, room - 2)
        self._height = height = min(len(rows), room - note_rows)
        page_index, pages = self._selected // height, math.ceil(len(rows) / height)
        title = f"{self._title} ({page_index + 1}/{pages})" if pages > 1 else self._title
        footer = [*[*notes, "", ""][:note_rows], _prompt(width, rows, paged=pages > 1)]
        page = Page(frame, self._theme, title, height, footer, banner)
        letters, first = self._letters(rows), page_index * height
        items = [_item(row) for row in rows[first : first + height]]
        label_width = max([_LABEL_WIDTH, *(len(item.label) for item in items if item.about)])
        for line, item in enumerate(items):
            index, row = first + line, page.top + line
            frame.add_button(row, 0, frame.columns, f"choose {index}")
            if item.options:
                left = page.left + width - len(_OPTIONS) - 1
                frame.add_button(row, left, frame.columns - left, f"options {index}")
            item = item._replace(key=letters.get(index, ""), about="" if narrow else item.about)
            _draw_item(page, line, item, label_width, selected=index == self._selected)
        frame.cursor = page.top + self._selected % height, page.left
        frame.cursor_hidden = self._theme.coloured

    def question(self) -> object:
        return self._message

    def press(self, key: Key) -> None:
        rows = self._rows()
        key, self._message = str(normalise_key(key)), ""
        if key.startswith(("choose ", "options ")):  # from the buttons of a row
            verb, number = key.split()
            if int(number) < len(rows):
                self._activate(rows, int(number), options=verb == "options")
        elif key in _STEPS:
            self._select(rows, self._selected + _STEPS[key], _STEPS[key])
        elif key in _PAGES:
            pages = math.ceil(len(rows) / self._height)
            self._select(
                rows, (self._selected // self._height + _PAGES[key]) % pages * self._height, 1
            )
        elif key in ("home", "end"):
            start, step = (0, 1) if key == "home" else (-1, -1)
            self._select(rows, start, step)
        elif key in ("q", "escape"):
            self._leave()
        elif key in ("o", "tab"):
            self._close()
        elif key in ("enter", " "):
            self._activate(rows, self._selected)
        elif key in ("+", "=", "right", "6"):
            if options := _item(rows[self._selected]).options:
                options()
        elif key in (indexes := {letter: index for index, letter in self._letters(rows).items()}):
            self._activate(rows, indexes[key])

    def _letters(self, rows: Sequence[MenuRow]) -> dict[int, str]:
        """The rows' keys. A page that the alphabet would not cover starts it afresh."""
        first = self._selected // self._height * self._height
        page, letters = rows[first : first + self._height], _letters(rows)
        if all(first + line in letters or _is_heading(row) for line, row in enumerate(page)):
            return letters
        return {first + line: letter for line, letter in _letters(page).items()}

    def _select(self, rows: Sequence[MenuRow], start: int, step: int) -> None:
        """Select the first row that is not a heading, searching from `start` by `step`."""
        indexes = ((start + step * count) % len(rows) for count in range(len(rows)))
        self._selected = next((index for index in indexes if not _is_heading(rows[index])), 0)

    def _activate(self, rows: Sequence[MenuRow], index: int, *, options: bool = False) -> None:
        item = _item(rows[index])
        if action := item.options if options and item.options else item.action:
            self._selected = index
            self._message = action() or ""


def _draw_item(page: Page, line: int, item: Item, label_width: int, *, selected: bool) -> None:
    if item.action is None:
        page.put(line, 0, item.label, page.keys)
        return
    text = f"{f'> {item.key}':{_LABEL_COLUMN}}{item.label:{label_width}} {item.about}"
    if item.options:
        room = page.width - len(_OPTIONS) - 1
        text = f"{text[:room]:{room}} {_OPTIONS}"
    if selected:
        page.highlight(line, text)
        return
    page.put(line, 2, text[2:], page.quiet)
    page.put(line, 2, item.key, page.keys)
    page.put(line, _LABEL_COLUMN, text[_LABEL_COLUMN:][: len(item.label)])


def _prompt(width: int, rows: Sequence[MenuRow], *, paged: bool) -> str:
    has_options = any(isinstance(row, Item) and row.options for row in rows[: len(_LETTERS)])
    options = "; + options" if has_options else ""
    buttons, short_buttons = ("[< page] [> page] ", "[<] [>] ") if paged else ("", "")
    return first_fitting(
        width,
        f"Type a letter, or arrows and Return{options}  {buttons}[q back]",
        f"Letter or arrows{options}  {short_buttons}[q back]",
        f"{'+ options' if has_options else 'Type a letter'} {short_buttons}[q back]",
    )


def _item(row: MenuRow) -> Item:
    return row if isinstance(row, Item) else row()


def _is_heading(row: MenuRow) -> bool:
    return isinstance(row, Item) and row.action is None


def _letters(rows: Sequence[MenuRow]) -> dict[int, str]:
    """The key of each row, by index. Rows get letters in order until the alphabet runs out."""
    first = list(enumerate(rows[: 2 * len(_LETTERS)]))
    own = {index: row.key for index, row in first if isinstance(row, Item) and row.key}
    keyless = (index for index, row in first if index not in own and not _is_heading(row))
    free = (letter for letter in _LETTERS if letter not in own.values())
    return own | dict(zip(keyless, free, strict=False))
