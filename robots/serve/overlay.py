"""What a station adds to a game's screen: the visitor's code, and a button for every key."""

from collections.abc import Sequence
from typing import Any

from ..crt import Frame, Style
from ..crt.draw.frame import Place
from ..crt.widgets.theme import WHITE, Theme
from ..games.tabletop.scene import BoardScene
from ..ui.game_scene import NOT_SAVED, GameScene

_Strip = tuple[int, int, int]  # a row, its first free column, and the column after its last
_Buttons = Sequence[tuple[str, str]]  # each one's label and key
_LAST_BUTTONS = (("a hint", "a"), ("o menu", "o"), ("q quit", "q"))
_ROOM_FOR_BUTTONS = 100  # the columns that the buttons of any game take, when split over rows


def draw_overlay(frame: Frame, scene: GameScene[Any, Any], code: str) -> None:
    """Add to a frame that the scene has drawn. Nothing here moves, so a line is sent it once."""
    label, theme = f" Code {code} ", Theme(scene.host.display.abilities)
    field = next((place for place in frame.places if place.keys is None), None)
    if isinstance(scene, BoardScene):
        _draw_on_board(frame, scene, label, theme)
    elif field is None:  # A deal is being looked for.
        frame.put(frame.rows - 1, 0, label.strip())
    else:
        wall = field.top + field.rows - 1
        column = field.left + field.columns - 1 - len(label)
        frame.put(wall, column, label, frame.cell(wall, column).style)
        frame.add_button(wall, column, len(label))  # A click on it is no move.
        if not scene.draws_buttons:
            taken = len(NOT_SAVED) + 3 if scene.match.save_error else 0
            strips = _strips(frame, field, taken, column)
            _draw_buttons(frame, scene.buttons(), strips, theme)


def _draw_on_board(
    frame: Frame, scene: BoardScene[Any, Any, Any], label: str, theme: Theme
) -> None:
    """The dialog has its own buttons. It drops these first, when a route or a hint needs room."""
    shown = {place.keys for place in frame.places}
    offered = {each.keys for each in scene.dialog().buttons}
    dropped = [each for each in _LAST_BUTTONS if (each[1],) in offered - shown]
    if panel := scene.view.layout.panel:
        frame.put(panel.top + 2, panel.left, label.strip())  # Its third row is blank.
        row, start, end = panel.top, panel.left, panel.right + 1  # in place of the title
    else:  # The standings leave the end of their row free, unless there are many players.
        below = scene.view.layout.below
        row, end = below.top + 1, below.right + 2 - len(label)
        frame.put(row, end, label.rstrip())
        start = len(frame.lines()[row][:end].rstrip()) + 1
    if dropped and not scene.draws_buttons:
        frame.put(row, start, " " * (end - start))
        _draw_buttons(frame, dropped, [(row, start, end)], theme)


def _strips(frame: Frame, field: Place, taken: int, code_column: int) -> list[_Strip]:
    """The rows under the news if there are enough of them, or else the top and bottom walls."""
    wall, end = field.top + field.rows - 1, frame.columns - 1
    spare = range(wall + 3, frame.rows, 2)  # The gaps suit a finger.
    if len(spare) * (end - field.left) >= _ROOM_FOR_BUTTONS:
        return [(row, field.left, end) for row in spare]
    right = min(field.left + field.columns, end)
    return [(field.top, field.left + taken, right), (wall, field.left, code_column)]


def _draw_buttons(frame: Frame, buttons: _Buttons, strips: Sequence[_Strip], theme: Theme) -> None:
    """Draw them in brackets, or bare, or without their keys' names: the first way that fits."""
    bracketed = [(f"[{label}]", key) for label, key in buttons]
    keyless = [(label.partition(" ")[2], key) for label, key in buttons]
    ways = (_placed(each, strips) for each in (bracketed, buttons, keyless))
    for row, column, label, key in max(ways, key=len):
        frame.put(row, column, label, theme.tint(WHITE) if theme.rich else Style.PLAIN)
        frame.put(row, after := column + len(label), " ", frame.cell(row, after).style)
        frame.add_button(row, column, len(label), key)


def _placed(buttons: _Buttons, strips: Sequence[_Strip]) -> list[tuple[int, int, str, str]]:
    """The row, column, label and key of each button, in the first strip that has room for it."""
    placed, free = [], list(strips)
    for label, key in buttons:
        for index, (row, start, end) in enumerate(free):
            if start + len(label) <= end:
                placed.append((row, start, label, key))
                free[index] = row, start + len(label) + 1, end
                break
    return placed
