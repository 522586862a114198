"""How an emulated screen looks on a real one: its phosphor, a border and a caption."""

import math
from functools import lru_cache
from typing import NamedTuple

from ..describe.description import Description
from ..draw.frame import Frame, Position, Size
from ..draw.palette import BLACK, BRIGHT, DARK_GREY, WHITE
from ..draw.row import Row, blanks
from ..draw.style import Rendition, Style, rendition
from ..links.line import Line

CAPTION_SECONDS = 2.0
_BLACK = 16  # A theme can change colour 0, but not this one.
# A sideways move repaints the whole screen, so the cursor must stay out of view for this long.
_SIDEWAYS_SECONDS = 0.5


class Phosphor(NamedTuple):
    """The colour of a monochrome screen at three intensities, as numbers in xterm's palette."""

    faint: int
    normal: int
    bright: int
    colours: tuple[int, ...] = ()  # on a PC's colour screen, what stands for the first 16


PHOSPHORS = {
    "green": Phosphor(28, 40, 83),
    "amber": Phosphor(136, 214, 221),
    "white": Phosphor(244, 252, 231),
}
# Near a VGA's colours, and such that a terminal with only 16 gets the usual number of each.
_VGA = (_BLACK, 124, 34, 130, 19, 127, 37, 250, 240, 203, 83, 227, 63, 207, 87, 231)
_PC_SCREEN = Phosphor(_VGA[DARK_GREY], _VGA[WHITE], _VGA[WHITE + BRIGHT], _VGA)


def phosphor_for(description: Description, chosen: str | None) -> Phosphor | None:
    """The phosphor to show. None keeps the real colours: for "none", or an emulator's default."""
    if description.bbs and not (chosen or description.phosphor):
        return _PC_SCREEN
    usual = "none" if description.emulator else "green"
    return PHOSPHORS.get(chosen or description.phosphor or usual)


def caption_for(description: Description, line: Line | None) -> str:
    return (description.title or description.name) + (f", {line.baud} baud" if line else "")


def _pc_style(style: int, colours: tuple[int, ...]) -> int:
    """A style as a PC shows it: grey on black by default, and bold is only a brighter colour."""
    attributes, front, back = rendition(style)
    front, back = WHITE if front is None else front, back or BLACK
    if attributes & Style.REVERSE:
        front, back = back, front
    if attributes & Style.BOLD and isinstance(front, int) and front < BRIGHT:
        front += BRIGHT
    front, back = (colours[c] if isinstance(c, int) and c < 16 else c for c in (front, back))
    return Rendition(attributes & ~(Style.BOLD | Style.REVERSE), front, back).style


@lru_cache(1024)
def _tinted_style(style: int, phosphor: Phosphor) -> int:
    if phosphor.colours:
        return _pc_style(style, phosphor.colours)
    attributes, front, back = rendition(style)
    if front is None and attributes & Style.DIM:
        attributes, front = attributes & ~Style.DIM, phosphor.faint
    elif front is None:
        front = phosphor.bright if attributes & Style.BOLD else phosphor.normal
    return Rendition(attributes, front, _BLACK if back is None else back).style


@lru_cache(512)
def _tinted_row(row: Row, phosphor: Phosphor) -> Row:
    return row.restyled(lambda style: _tinted_style(style, phosphor))


class Bezel:
    """Draws an emulated screen on the real one: centred, tinted, with a border and a caption.

    If the emulated screen is the larger, the part around its cursor is shown.
    """

    def __init__(self, caption: str, phosphor: Phosphor | None) -> None:
        self.corner: Position = (0, 0)  # where the emulated screen's first cell is
        self.caption_ends: float | None = None  # when to draw again, to uncover the screen
        self.moves_at: float | None = None  # when to draw again, to follow the cursor sideways
        self.panel_style = _tinted_style(Style.HIGHLIGHT, phosphor) if phosphor else Style.HIGHLIGHT
        self.plain = rendition(_tinted_style(Style.PLAIN, phosphor) if phosphor else Style.PLAIN)
        self.caption = caption
        self._phosphor = phosphor
        self._cursor_row = self._typing_row = 0
        self._typing_ends = -math.inf
        self.start_caption()

    def key_sent(self, now: float) -> None:
        """For a moment, allow one move along the cursor's row without waiting."""
        self._typing_row, self._typing_ends = self._cursor_row, now + _SIDEWAYS_SECONDS

    def start_caption(self) -> None:
        self._may_cover = bool(self.caption)

    def end_caption(self) -> None:
        """Stop covering the screen with the caption. It still shows on a spare row."""
        self._may_cover, self.caption_ends = False, None

    def picture(self, screen: Frame, size: Size, now: float) -> Frame:
        frame = Frame(*size)
        row, column = screen.cursor
        top = _offset(self.corner[0], row, screen.rows, frame.rows, 1)
        left = self._left_edge(screen, frame.columns, now)
        self.corner = top, left
        frame.paste(top, left, screen)
        frame.cursor = top + row, max(0, min(left + column, frame.columns - 1))
        frame.cursor_hidden, frame.bell = screen.cursor_hidden, screen.bell
        frame.cursor_look = screen.cursor_look
        if self.caption_ends is not None and now >= self.caption_ends:
            self.end_caption()
        if frame.rows > screen.rows:
            self._add_border(frame, screen)
        elif self._may_cover:
            self.caption_ends = self.caption_ends or now + CAPTION_SECONDS
            self._overlay_caption(frame, screen)
        if self._phosphor:
            for number in range(frame.rows):
                frame.set_row(number, _tinted_row(frame.row(number), self._phosphor))
        return frame

    def _left_edge(self, screen: Frame, room: int, now: float) -> int:
        """Where the emulated screen's first column goes."""
        self._cursor_row, column = screen.cursor
        left = max(room - screen.columns, min(self.corner[1], 0))
        if screen.columns > room:
            if screen.cursor_hidden or 0 <= left + column < room:
                self.moves_at = None
                return left
            self.moves_at = self.moves_at or now + _SIDEWAYS_SECONDS
            is_typing = now < self._typing_ends and self._cursor_row == self._typing_row
            if now < self.moves_at and not is_typing:
                return left
        self.moves_at, self._typing_ends = None, -math.inf
        # With this step, 80 columns show 132 in just two positions.
        return _offset(left, column, screen.columns, room, max(1, 2 * room // 3))

    def _caption_text(self, frame: Frame, screen: Frame) -> str:
        is_cut = screen.rows > frame.rows or screen.columns > frame.columns
        part = f" Part of {screen.rows}x{screen.columns}:" if is_cut else ""
        return f"{part} {self.caption} "

    def _add_border(self, frame: Frame, screen: Frame) -> None:
        top, left = self.corner
        below = top + screen.rows
        if top > 0 and left > 0:
            frame.box(top - 1, left - 1, screen.rows + 2, screen.columns + 2, Style.DIM, "╭╮╰╯")
            frame.write(below, left + 1, f" {self.caption} "[: screen.columns - 2])
        elif self.caption:
            frame.write(below, max(0, left), self._caption_text(frame, screen), Style.HIGHLIGHT)

    def _overlay_caption(self, frame: Frame, screen: Frame) -> None:
        """Write the caption over the screen: at the right, on the lowest row blank there."""
        text = self._caption_text(frame, screen)
        start = max(0, frame.columns - 1 - len(text))
        empty = blanks(frame.columns - start).cells
        rows = reversed(range(frame.rows))
        row = next((n for n in rows if frame.row(n).cells[start:] == empty), 0)
        frame.write(row, start, text, Style.HIGHLIGHT)


def _offset(last: int, cursor: int, length: int, room: int, step: int) -> int:
    """Where the emulated screen begins on the real one, along one axis.

    It is centred if it fits. Otherwise it stays at `last` until the cursor leaves the view, and
    then moves by `step` or more.
    """
    if length <= room:
        return (room - length) // 2
    if cursor + last < 0:
        last = step - 1 - cursor
    elif cursor + last >= room:
        last = room - step - cursor
    return max(room - length, min(last, 0))
