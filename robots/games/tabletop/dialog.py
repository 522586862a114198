"""What a board game says: the news, the prompt, and buttons for the keys that apply."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from ...crt import Frame, Style
from ...ui import theme
from .layout import Area

_KEY_NAMES = {"enter": "Return", " ": "Space", "escape": "Esc", "backspace": "Delete"}


class Button(NamedTuple):
    cap: str  # as on the key; empty if the label names it
    label: str
    keys: tuple[str, ...]  # what a click on it presses


def button(key: str, label: str) -> Button:
    return Button(_KEY_NAMES.get(key, key.capitalize() if len(key) > 1 else key), label, (key,))


def number_buttons(numbers: range) -> list[Button]:
    """A click on one types it, and Return."""
    return [Button(str(number), "", (*str(number), "enter")) for number in numbers]


HELP_BUTTON = Button("", "? for help", ("?",))


class Dialog(NamedTuple):
    prompt: str
    news: str = ""  # what has just happened
    route_lines: Sequence[str] = ()  # the routes in words; these give way when rows are short
    buttons: Sequence[Button] = ()  # where rows are short, the last is the last to be left out


Hotspots = list[tuple[Area, Button]]


def draw_dialog(frame: Frame, area: Area, dialog: Dialog, colours: theme.Theme) -> Hotspots:
    """Leaves the cursor after the prompt, and returns where the buttons are."""
    width = area.columns
    prompt = textwrap.wrap(dialog.prompt, width) or [""]
    news = textwrap.wrap(dialog.news, width)[: max(0, area.rows - len(prompt))]
    spare = area.rows - len(prompt) - len(news)
    stories = [line for line in dialog.route_lines if line]
    button_rows = _flowed(dialog.buttons, width, max(min(spare, 1), spare - len(stories)))
    route_lines = _fitted(stories, width, spare - len(button_rows))
    spare -= len(button_rows) + len(route_lines)
    # The prompt stays on its row while news comes and goes, if there is room for that.
    above = [*route_lines, *[""] * min(spare, max(0, 3 - len(route_lines) - len(news))), *news]
    for row, line in enumerate(above, area.top):
        frame.put(row, area.left, line)
    row = area.top + len(above)
    emphasis = Style.PLAIN if colours.abilities.slow else Style.BOLD
    for line in prompt:
        frame.put(row, area.left, line, emphasis)
        row += 1
    frame.cursor = row - 1, area.left + min(len(prompt[-1]) + dialog.prompt.endswith(" "), width)
    row += row + len(button_rows) < area.top + area.rows
    hotspots: Hotspots = []
    for offset, buttons in enumerate(button_rows):
        hotspots += _draw_buttons(frame, row + offset, area.left, buttons, colours)
    return hotspots


def _fitted(lines: Sequence[str], width: int, rows: int) -> list[str]:
    wrapped = [part for line in lines for part in textwrap.wrap(line, width)]
    if len(wrapped) <= rows:
        return wrapped
    cut = [line if len(line) <= width else _on_one_row(line, width) for line in lines]
    return cut[max(0, len(cut) - rows) :]


def _on_one_row(line: str, width: int) -> str:
    """Of a long route, its label and its end matter most."""
    label, colon, route = line.partition(": ")
    if not colon:
        return textwrap.shorten(line, width, placeholder="...")
    # Where commas part the robots' moves, a move is never shown without its robot.
    separator = ", " if ", " in route else " "
    parts = route.split(separator)
    endings = (f"{label}: ... {separator.join(parts[first:])}" for first in range(1, len(parts)))
    return next((ending for ending in endings if len(ending) <= width), label[:width])


def _width(each: Button) -> int:
    if not each.cap:
        return len(each.label)
    return len(each.cap) + 2 + (len(each.label) + 2 if each.label else 0)


def _flowed(buttons: Sequence[Button], width: int, most_rows: int) -> list[list[Button]]:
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
    frame: Frame, row: int, column: int, buttons: Sequence[Button], colours: theme.Theme
) -> Hotspots:
    hotspots = []
    for each in buttons:
        if each.cap and colours.rich:
            frame.put(row, column, f" {each.cap} ", colours.tint(theme.WHITE))
        elif each.cap:
            frame.put(row, column, f"[{each.cap}]")
        frame.put(row, column + (len(each.cap) + 3 if each.cap else 0), each.label)
        hotspots.append((Area(row, column, 1, _width(each)), each))
        column += _width(each) + 1
    return hotspots
