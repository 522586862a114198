"""Keeping a screen up to date, a step at a time, as the wanted frame changes."""

import re
from collections import deque

from .controls import Controls
from .frame import Frame, Size
from .planner import plan
from .steps import BelievedScreen, Step
from .window_modes import Reporting, WindowMode, WindowModes, modes_for

# On the alternate screen, emulators like xterm turn the wheel into arrow keys unless mode 1007 is
# off (xterm's ctlseqs). Its old state needs a query, so on leaving we set it on, as most have it.
_ALTERNATE_SCREEN = re.compile(rb"\x1b\[\?(?:1049|1047|47)h")
_WHEEL_OFF, _WHEEL_ON = b"\x1b[?1007l", b"\x1b[?1007h"


class Painter:
    """Turns the newest frame into steps, and tracks what the steps taken so far have drawn."""

    def __init__(self, controls: Controls, screen: Size | None = None) -> None:
        """`screen` is the terminal's size, where the link knows it."""
        self.controls = controls
        self.screen = screen
        self.on_alternate_screen = bool(_ALTERNATE_SCREEN.search(controls.get("init")))
        self._wanted: Frame | None = None
        self._shown: BelievedScreen | None = None
        self._steps: deque[Step] = deque()
        self._stale = self._bell_due = self._started = False
        self._modes = WindowModes()
        self._wanted_modes: list[WindowMode] = []

    @property
    def has_work(self) -> bool:
        return bool(self._steps) or (self._stale and self._wanted is not None)

    def show(self, frame: Frame, reporting: Reporting | None = None) -> None:
        """Draw `frame` from now on, in place of any that is not finished."""
        old, old_modes = self._wanted, self._wanted_modes
        self._wanted = frame.copy()
        self._wanted_modes = modes_for(self.controls, reporting or Reporting(), frame.cursor_look)
        self._bell_due |= frame.bell
        if old and old.size != frame.size:
            self._shown = None
        if not old or not old.same_as(frame) or frame.bell or old_modes != self._wanted_modes:
            self._stale = True

    def redraw(self, *, keep_frame: bool = True) -> None:
        """Assume nothing of the terminal: set it up again and repaint."""
        self._shown, self._stale = None, True
        self._steps.clear()
        if not keep_frame:
            self._wanted = None

    def step(self) -> bytes:
        """The next bytes, which must be sent whole. They count as shown."""
        if self._stale and self._wanted is not None:
            return self._replan(self._wanted)
        return self._take() if self._steps else b""

    def _take(self) -> bytes:
        step = self._steps.popleft()
        if self._shown:
            self._shown.advance(step)
        return step.data

    def _replan(self, wanted: Frame) -> bytes:
        self._stale = False
        self._steps = deque(plan(self.controls, self._shown, wanted, self.screen))
        data, redrawing = b"", self._shown is None
        if redrawing:
            self._shown, self._started = BelievedScreen(Frame(*wanted.size)), True
            data = self._take() + (_WHEEL_OFF if self.on_alternate_screen else b"")
        data += self._modes.change_to(self._wanted_modes, afresh=redrawing)
        if self._bell_due:
            data += self.controls.get("bell")
        self._bell_due = False
        return data

    def leave(self, rows: int, *, keep_last_row: bool = False) -> bytes:
        """What puts the terminal in its usual modes, with the cursor on an empty last row."""
        if not self._started:
            return b""
        controls = self.controls
        data = controls.cancel() + controls.plain() + b"".join(controls.usual_modes(rows))
        data += self._modes.change_to([], afresh=True)
        if keep_last_row and self._wanted and self._wanted.lines()[-1].strip():
            data += controls.address(rows - 1, 0) + controls.get("scroll_up")
        data += controls.address(rows - 1, 0) + (controls.get("erase_line") or b"\n")
        self._started, self._modes = False, WindowModes()
        self.redraw()
        return data + (_WHEEL_ON if self.on_alternate_screen else b"") + controls.get("reset")
