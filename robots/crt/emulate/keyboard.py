"""A key of the real terminal -> what the emulated terminal's key sends."""

from ..describe.description import Description
from ..input.keys import Click, Press
from .state import Modes

_OWN_BYTES = (b"\r", b"\t", b"\b", b"\n", b"\x7f")
_CURSOR_FINALS = {"up": b"A", "down": b"B", "right": b"C", "left": b"D"}
_OLD_MOUSE_LIMIT = 223


class Keyboard:
    def __init__(self, description: Description, modes: Modes) -> None:
        self._description, self._modes = description, modes

    def encode(self, press: Press) -> bytes:
        description, key = self._description, press.key
        if isinstance(key, Click):
            return self._click(key)
        if press.data in _OWN_BYTES or key == "enter":
            data = press.data if press.data in _OWN_BYTES else b"\r"
            return b"\r\n" if data == b"\r" and self._modes.new_line else data
        if key is None:
            return press.data if description.emulator else b""
        if key in _CURSOR_FINALS and description.ansi:
            lead = b"O" if self._modes.application_cursor else b"["
            return b"\x1b" + (b"" if self._modes.vt52 else lead) + _CURSOR_FINALS[key]
        if description.keys.get(key):
            return description.keys[key][0]
        if key.startswith("keypad_"):
            return key[-1].encode()
        if len(press.data) == 1:
            return press.data if description.lower_case else press.data.upper()
        return press.data if description.emulator else b""

    def _click(self, click: Click) -> bytes:
        """A press and a release, as in xterm's ctlseqs."""
        row, column = click.row + 1, click.column + 1
        if not self._modes.mouse or min(row, column) < 1:
            return b""
        if self._modes.decimal_mouse:
            return b"\x1b[<0;%d;%dM\x1b[<0;%d;%dm" % (column, row, column, row)
        if max(row, column) > _OLD_MOUSE_LIMIT:
            return b""
        place = bytes([32 + column, 32 + row])
        return b"\x1b[M " + place + b"\x1b[M#" + place
