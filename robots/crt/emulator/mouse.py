"""Reading the real terminal's mouse reports, and giving those of the emulated one.

Both forms of report are from xterm's ctlseqs.
"""

import re
from typing import NamedTuple

from ..draw.frame import Position
from ..draw.window_modes import MouseTracking
from .state import TerminalState

_DECIMAL = re.compile(rb"\x1b\[<(\d{1,3});(\d{1,4});(\d{1,4})([Mm])")
_ONE_BYTE_EACH = re.compile(r"\x1b\[M(.)(.)(.)", re.DOTALL)
_OFFSET = 32  # added to each byte of the older form
_LARGEST_BYTE = 255
# The parts of a report's first number.
_NO_BUTTON, _MODIFIERS, _MOTION, _WHEEL = 3, 4 | 8 | 16, 32, 64


class MouseReport(NamedTuple):
    """A press, release or move of the mouse, at a cell that is counted from 0."""

    button: int
    row: int
    column: int
    modifiers: int = 0
    moved: bool = False
    released: bool = False

    @property
    def is_press(self) -> bool:
        return not (self.moved or self.released)


def read_report(data: bytes) -> MouseReport | None:
    """The report that a press's bytes hold, if they are one."""
    if found := _DECIMAL.fullmatch(data):
        code, column, row = map(int, found.groups()[:3])
        released = found[4] == b"m"
    elif old := _ONE_BYTE_EACH.fullmatch(data.decode(errors="surrogateescape")):
        code, column, row = ((ord(char) - _OFFSET) % 256 for char in old.groups())
        released = code & ~_MODIFIERS == _NO_BUTTON
    else:
        return None
    button = code & ~(_MODIFIERS | _MOTION)
    return MouseReport(
        button, row - 1, column - 1, code & _MODIFIERS, bool(code & _MOTION), released
    )


class MouseEncoder:
    """Gives the reports that a program has asked for, and tracks the buttons that are down."""

    def __init__(self, state: TerminalState) -> None:
        self._modes, self._screen = state.modes, state.main
        self._held: list[int] = []

    def encode(self, report: MouseReport, corner: Position) -> bytes:
        """A drag that leaves the emulated screen, which begins at `corner`, stays at its edge."""
        row, column = report.row - corner[0], report.column - corner[1]
        rows, columns = self._screen.frame.size
        nearest = max(0, min(row, rows - 1)), max(0, min(column, columns - 1))
        if report.released and report.button == _NO_BUTTON and self._held:
            report = report._replace(button=self._held[-1])  # The older form does not name it.
        was_held = report.button in self._held
        if was_held and not report.moved:
            self._held.remove(report.button)
        is_outside = nearest != (row, column)
        if not self._is_wanted(report, was_held) or (
            is_outside and (report.is_press or not was_held)
        ):
            return b""
        if report.is_press and not report.button & _WHEEL:
            self._held.append(report.button)
        return self._bytes(report._replace(row=nearest[0], column=nearest[1]))

    def _is_wanted(self, report: MouseReport, was_held: bool) -> bool:
        tracking = self._modes.mouse
        if report.moved:
            return tracking >= (MouseTracking.DRAGS if was_held else MouseTracking.MOTION)
        if report.released:
            return was_held and tracking >= MouseTracking.CLICKS
        return tracking != MouseTracking.OFF

    def _bytes(self, report: MouseReport) -> bytes:
        flags = _MOTION * report.moved
        if self._modes.mouse != MouseTracking.PRESSES:
            flags |= report.modifiers
        place = report.column + 1, report.row + 1
        if self._modes.decimal_mouse:
            final = b"m" if report.released else b"M"
            return b"\x1b[<%d;%d;%d%s" % (report.button | flags, *place, final)
        button = _NO_BUTTON if report.released else report.button
        codes = [_OFFSET + number for number in (button | flags, *place)]
        return b"\x1b[M" + bytes(codes) if max(codes) <= _LARGEST_BYTE else b""
