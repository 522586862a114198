"""The modes that a window is put in on request, apart from its cells, and how each is undone."""

from enum import IntEnum
from typing import NamedTuple

from .controls import Controls
from .frame import CursorLook

# The private modes are those of xterm's ctlseqs.
_FOCUS, _BRACKETED_PASTE = 1004, 2004


class MouseTracking(IntEnum):
    """What the mouse reports, by the number of xterm's private mode."""

    OFF = 0
    PRESSES = 9  # with no releases or modifiers
    CLICKS = 1000
    DRAGS = 1002
    MOTION = 1003


class Reporting(NamedTuple):
    """What a window is asked to send besides its keys."""

    mouse: MouseTracking = MouseTracking.OFF
    bracketed_paste: bool = False
    focus: bool = False


class WindowMode(NamedTuple):
    """The bytes that start a mode, and those that end it."""

    start: bytes
    end: bytes


def _private(number: int) -> WindowMode:
    return WindowMode(b"\x1b[?%dh" % number, b"\x1b[?%dl" % number)


def modes_for(controls: Controls, reporting: Reporting, cursor: CursorLook) -> list[WindowMode]:
    """The modes that give as much of this as the terminal has."""
    get, modes = controls.get, []
    is_window = controls.description.emulator and controls.description.ansi
    if reporting.mouse and controls.has("mouse_on"):
        mouse = WindowMode(get("mouse_on"), get("mouse_off"))
        if is_window and reporting.mouse > MouseTracking.CLICKS:
            # Ending any one of xterm's tracking modes ends them all, so these go as one.
            more = _private(reporting.mouse)
            mouse = WindowMode(mouse.start + more.start, more.end + mouse.end)
        modes.append(mouse)
    if is_window and reporting.bracketed_paste:
        modes.append(_private(_BRACKETED_PASTE))
    if is_window and reporting.focus:
        modes.append(_private(_FOCUS))
    if cursor.shape and controls.has("cursor_shape"):
        modes.append(WindowMode(get("cursor_shape", cursor.shape), get("cursor_shape", 0)))
    if cursor.colour and controls.coloured and controls.has("cursor_colour"):
        modes.append(WindowMode(get("cursor_colour", *cursor.colour), get("own_cursor_colour")))
    return modes


class WindowModes:
    """Tracks the modes that a terminal has been put in, and gives the bytes that change them."""

    def __init__(self) -> None:
        self._current: list[WindowMode] = []
        self._used_ends: dict[bytes, None] = {}  # in the order of first use

    def change_to(self, wanted: list[WindowMode], *, afresh: bool = False) -> bytes:
        """`afresh` allows for earlier bytes having been lost, even those that ended a mode."""
        known, self._current = [] if afresh else self._current, wanted
        started = self._used_ends if afresh else [mode.end for mode in known]
        # A mode needs no ending if it is replaced by one that ends in the same way.
        kept = dict.fromkeys(mode.end for mode in wanted)
        ends = [end for end in started if end not in kept]
        self._used_ends |= kept
        return b"".join(ends + [mode.start for mode in wanted if mode not in known])
