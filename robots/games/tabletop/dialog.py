"""The text area of a board game: the routes, the news, the prompt, and buttons for keys."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from ...crt import Frame, Style
from ...crt.widgets.prompt import add_buttons, put_prompt
from ...crt.widgets.theme import WHITE, Theme
from .layout import Area

_KEY_NAMES = {"enter": "Return", " ": "Space", "escape": "Esc", "backspace": "Delete"}


class Button(NamedTuple):
    """A key's name and its meaning, shown in a dialog where they can also be clicked."""

    cap: str  # the key's name; empty if the label includes it
    label: str
    keys: tuple[str, ...]  # what a click on it presses


def button(key: str, label: str) -> Button:
    return Button(_KEY_NAMES.get(key, key.capitalize() if len(key) > 1 else key), label, (key,))


def number_buttons(numbers: range) -> list[Button]:
    """A button for each number. A click replaces what was typed, and presses Return."""
    return [Button(str(number), "", ("ctrl-u", *str(number), "enter")) for number in numbers]


HELP_BUTTON = Button("", "? for help", ("?",))


class Dialog(NamedTuple):
    """The text and the buttons that a board game shows below or beside its board."""

    prompt: str
    news: str = ""  # what has just happened
    route_lines: Sequence[str] = ()  # these are the first to be cut when rows are short
    buttons: Sequence[Button] = ()  # when rows are short, the last one is kept the longest


def draw_dialog(frame: Frame, area: Area, dialog: Dialog, theme: Theme) -> int:
    """Draw as much as fits, leave the cursor after the prompt, and return the buttons' row."""
    width = area.columns
    prompt = textwrap.wrap(dialog.prompt, width) or [""]
    news = textwrap.wrap(dialog.news, width)[: max(0, area.rows - len(prompt))]
    spare = area.rows - len(prompt) - len(news)
    routes = [line for line in dialog.route_lines if line]
    button_rows = _flowed(dialog.buttons, width, max(min(spare, 1), spare - len(routes)))
    route_lines = _fitted(routes, width, spare - len(button_rows))
    spare -= len(button_rows) + len(route_lines)
    # The prompt stays on its row while news comes and goes, if there is room for that.
    above = [*route_lines, *[""] * min(spare, max(0, 3 - len(route_lines) - len(news)))]
    for row, line in enumerate(above, area.top):
        frame.put(row, area.left, line)
    for row, line in enumerate(news, area.top + len(above)):
        put_prompt(frame, row, area.left, line)
    row = area.top + len(above) + len(news)
    emphasis = Style.PLAIN if theme.abilities.slow else Style.BOLD
    for line in prompt:
        put_prompt(frame, row, area.left, line, emphasis)
        row += 1
    frame.cursor = row - 1, area.left + min(len(prompt[-1]) + dialog.prompt.endswith(" "), width)
    row += row + len(button_rows) < area.top + area.rows
    for offset, buttons in enumerate(button_rows):
        _draw_buttons(frame, row + offset, area.left, buttons, theme)
    return row


def _fitted(lines: Sequence[str], width: int, rows: int) -> list[str]:
    """The lines wrapped if `rows` allows it; otherwise the last of them, each cut to one row."""
    wrapped = [part for line in lines for part in textwrap.wrap(line, width)]
    if len(wrapped) <= rows:
        return wrapped
    cut = [line if len(line) <= width else _on_one_row(line, width) for line in lines]
    return cut[max(0, len(cut) - rows) :]


def _on_one_row(line: str, width: int) -> str:
    """Cut a line to `width`. A route keeps its label and its last moves."""
    label, colon, route = line.partition(": ")
    if not colon:
        return textwrap.shorten(line, width, placeholder="...")
    # In Ricochet, commas separate the robots. Cutting there keeps each move with its robot.
    separator = ", " if ", " in route else " "
    parts = route.split(separator)
    endings = (f"{label}: ... {separator.join(parts[first:])}" for first in range(1, len(parts)))
    return next((ending for ending in endings if len(ending) <= width), label[:width])


def _width(each: Button) -> int:
    if not each.cap:
        return len(each.label)
    return len(each.cap) + 2 + (len(each.label) + 2 if each.label else 0)


def _flowed(buttons: Sequence[Button], width: int, most_rows: int) -> list[list[Button]]:
    """Arrange buttons in rows. If they need too many, drop those just before the last button."""
    rows: list[list[Button]] = []
    for each in buttons:
        room = width + bool(each.cap and each.label)  # Only such a button ends in a blank.
        if not rows or sum(_width(b) + 1 for b in rows[-1]) + _width(each) > room:
            rows.append([])
        rows[-1].append(each)
    if len(rows) > most_rows and len(buttons) > 1:
        return _flowed([*buttons[:-2], buttons[-1]], width, most_rows)
    return rows[: max(0, most_rows)]


def _draw_buttons(
    frame: Frame, row: int, column: int, buttons: Sequence[Button], theme: Theme
) -> None:
    for each in buttons:
        if each.cap and theme.rich:
            frame.put(row, column, f" {each.cap} ", theme.tint(WHITE))
        elif each.cap:
            frame.put(row, column, f"[{each.cap}]")
        frame.put(row, column + (len(each.cap) + 3 if each.cap else 0), each.label)
        frame.add_button(row, column, _width(each), *each.keys)
        if "/" in each.cap:  # It names several keys.
            add_buttons(frame, row, column + 1, each.cap)
        column += _width(each) + 1
