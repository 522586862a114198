"""A key of the real terminal -> what the emulated terminal's key sends."""

import re

from ..crt.describe.capabilities import KEYS
from ..crt.describe.description import Description
from ..crt.describe.params import DELAY
from ..crt.describe.terminfo import Listing
from ..crt.draw.text import to_ascii
from ..crt.input.keys import Click, Press
from ..crt.input.sequences import function_key
from .model import Model
from .state import Modes

_ESC = b"\x1b"
_OWN_BYTES = (b"\r", b"\t", b"\b", b"\n", b"\x7f")
_ARROWS = {"up": b"A", "down": b"B", "right": b"C", "left": b"D"}
_CURSOR_KEY = re.compile(rb"\x1b[\[O]([A-DFH])")
_PF_KEY = re.compile(rb"\x1bO([P-S])")
# Keys with Shift, Alt or Ctrl, as in xterm's ctlseqs. The terminal's answers have other shapes.
_OTHER_KEY = re.compile(rb"\x1b(?:\[\d+(?:;\d+)?[~u]|\[1;\d+[A-HPQS]|O\d*[A-Za-z])")
_WITH_ALT = re.compile(rb"\x1b[^\x1b]")
_PASTE_BRACKETS = (b"\x1b[200~", b"\x1b[201~")
_OLD_MOUSE_LIMIT = 223


class Keyboard:
    def __init__(
        self, description: Description, entry: Listing, model: Model, modes: Modes
    ) -> None:
        self._model, self._modes = model, modes
        self._keys = {
            name: DELAY.sub(b"", entry.strings[cap]).replace(b"\x80", b"\0")
            for name, cap in KEYS.items()
            if entry.strings.get(cap)
        }
        self._keys |= {name: sent[0] for name, sent in description.keys.items() if sent}
        self._switches_keypad = model.ecma or "keypad_on" in description.emulation
        # A few terminals always send the cursor keys' application forms.
        self._switches_cursor = not entry.strings or b"?1h" in entry.strings.get("smkx", b"")

    def encode(self, press: Press) -> bytes:
        key, data = press.key or function_key(press.data), press.data
        if isinstance(key, Click):
            return self._click(key)
        if data in _OWN_BYTES:
            return self._typed(data)
        if key is None:
            return self._unnamed(data)
        if key == "enter" or key.startswith("keypad_"):
            return self._keypad(key)
        if key in _ARROWS and (self._modes.ansi or (self._model.ecma and key not in self._keys)):
            return self._in_present_mode(b"\x1b[" + _ARROWS[key])
        if key in self._keys:
            return self._in_present_mode(self._keys[key])
        if len(data) == 1:
            return self._typed(data)
        # Without terminfo, an emulator's other keys are taken to be those of the real one.
        return self._in_present_mode(data) if self._model.modern and data[:1] == _ESC else b""

    def _typed(self, data: bytes) -> bytes:
        if data == b"\r" and self._modes.new_line:
            return b"\r\n"
        return data if self._model.lower_case else data.upper()

    def _in_present_mode(self, code: bytes) -> bytes:
        cursor_key = _CURSOR_KEY.fullmatch(code)
        if self._modes.vt52 and (key := cursor_key or _PF_KEY.fullmatch(code)):
            return _ESC + key[1]
        if cursor_key and self._modes.application_cursor:
            return b"\x1bO" + cursor_key[1]
        if cursor_key and self._model.ecma and self._switches_cursor:
            return b"\x1b[" + cursor_key[1]
        return code

    def _keypad(self, key: str) -> bytes:
        """The codes are the VT100's and the VT52's, as in xterm's ctlseqs."""
        plain = self._typed(b"\r" if key == "enter" else key[-1].encode())
        if not self._switches_keypad:
            return self._keys.get(key, plain)
        if not self._modes.application_keypad:
            return plain
        is_ecma = (self._model.ecma or self._modes.ansi) and not self._modes.vt52
        final = b"M" if key == "enter" else bytes([ord("p") + int(key[-1])])
        return (b"\x1bO" if is_ecma else b"\x1b?") + final

    def _unnamed(self, data: bytes) -> bytes:
        """Text beyond ASCII and keys with modifiers pass on. Answers and reports do not."""
        if data in _PASTE_BRACKETS:
            return data if self._modes.bracketed_paste else b""
        if _WITH_ALT.fullmatch(data) or data == b"\0":
            return self._typed(data)
        text = data.decode(errors="replace")
        if not text.isascii() and text.removeprefix("\x1b").isprintable():
            try:
                return text.encode(self._model.character_set)
            except UnicodeEncodeError:
                return self._typed(to_ascii(text.removeprefix("\x1b")).encode())
        return data if self._model.modern and _OTHER_KEY.fullmatch(data) else b""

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
