"""What a station adds to a game's screen: the visitor's code, and a button for every key."""

from collections.abc import Sequence
from typing import Any

from ..crt import Frame, Style
from ..crt.draw.frame import Place
from ..crt.widgets.theme import WHITE, Theme
from ..games.tabletop.scene import BoardScene
from ..ui.game_scene import NOT_SAVED, GameScene

_Strip = tuple[int, int, int]  # a row, its first free column, and the column after its last
_ROOM_FOR_BUTTONS = 100  # the columns that the buttons of any game take, when split over rows


def draw_overlay(frame: Frame, scene: GameScene[Any, Any], code: str) -> None:
    """Add to a frame that the scene has drawn. Nothing here moves, so a line is sent it once."""
    label, theme = f" Code {code} ", Theme(scene.host.display.abilities)
    field = next((place for place in frame.places if place.keys is None), None)
    if isinstance(scene, BoardScene):
        panel, below = scene.view.layout.panel, scene.view.layout.below
        if panel:  # Its third row is blank.
            frame.put(panel.top + 2, panel.left, label.strip())
        else:  # The standings leave the end of their row free, unless there are many players.
            frame.put(below.top + 1, below.right + 2 - len(label), label.rstrip())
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


def _strips(frame: Frame, field: Place, taken: int, code_column: int) -> list[_Strip]:
    """The rows under the news if there are enough of them, or else the top and bottom walls."""
    wall, end = field.top + field.rows - 1, frame.columns - 1
    spare = range(wall + 3, frame.rows, 2)  # The gaps suit a finger.
    if len(spare) * (end - field.left) >= _ROOM_FOR_BUTTONS:
        return [(row, field.left, end) for row in spare]
    right = min(field.left + field.columns, end)
    return [(field.top, field.left + taken, right), (wall, field.left, code_column)]


def _draw_buttons(
    frame: Frame, buttons: Sequence[tuple[str, str]], strips: list[_Strip], theme: Theme
) -> None:
    """Put each button in the first strip that has room for it."""
    style = theme.tint(WHITE) if theme.rich else Style.PLAIN
    roomy = sum(end - start for _, start, end in strips) > sum(len(b) + 6 for b, _ in buttons)
    for label, key in buttons:
        text = f"[{label}]" if roomy else label
        for index, (row, start, end) in enumerate(strips):
            if start + len(text) <= end:
                frame.put(row, start, text, style)
                frame.put(row, start + len(text), " ", frame.cell(row, start + len(text)).style)
                frame.add_button(row, start, len(text), key)
                strips[index] = row, start + len(text) + 1, end
                break
