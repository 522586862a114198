"""The terminal program's keys: splitting and naming them, and --backspace and --arrows."""

import re

from ..crt import Description
from ..crt.draw.frame import Position
from ..crt.input.keys import Paste, Press
from ..crt.input.sequences import function_key
from ..emulator.emulator import Emulator

_BACKSPACES = {"bs": b"\b", "del": b"\x7f"}
_WORDSTAR = {
    "up": b"\x05", "down": b"\x18", "left": b"\x13", "right": b"\x04",
    "page_up": b"\x12", "page_down": b"\x03", "home": b"\x11S", "end": b"\x11D",
    "delete": b"\x07", "insert": b"\x16",
}  # fmt: skip
_ARROWS = ("up", "down", "left", "right", "home")
_NAMES = {"\x1b": "escape", "\r": "enter", "\t": "tab", "\b": "backspace", "\x7f": "backspace"}
_ANSI_KEY = re.compile(rb"\x1b(?:\[.+|O[0-9;]*[@-~])", re.DOTALL)


def key_name(code: bytes) -> str:
    return f"Ctrl-{chr(code[0] + 64)}"


def letter_of(press: Press) -> str:
    """A key as a menu reads it: in lower case, as some terminals have only capitals."""
    return press.key.lower() if isinstance(press.key, str) else ""


def _plain(char: str) -> Press:
    """The press that the decoder gives for one character on its own."""
    key = char if " " <= char <= "~" else None
    if "\0" < char < " ":
        key = f"ctrl-{chr(ord(char) + 64).lower()}"
    return Press(_NAMES.get(char, key), char.encode(errors="surrogateescape"))


def separated(press: Press, real: Description) -> list[Press]:
    """Split what the decoder took for one key, if it is Esc (or Alt) and further keys."""
    key, data = press
    if isinstance(key, Paste):
        return [press]
    if key is None and (name := function_key(data, real)):
        return [Press(name, data)]
    if len(data) < 2 or data[0] != 0x1B or any(data in codes for codes in real.keys.values()):
        return [press]
    if data[1] == 0x1B:
        return [_plain("\x1b"), *separated(Press(key, data[1:]), real)]
    if _ANSI_KEY.fullmatch(data) or (key and not real.ansi):
        return [press]
    return [_plain(char) for char in data.decode(errors="surrogateescape")]


class Keyboard:
    """The emulator's key encoder, with the --backspace and --arrows options applied first."""

    def __init__(self, emulator: Emulator, backspace: str | None, arrows: str | None) -> None:
        self._encoder = emulator.keyboard
        self._arrows = arrows
        self._backspace = _BACKSPACES.get(backspace or "")

    def erase(self, real: Description) -> bytes:
        """What Backspace will most likely send, for the command's line editing."""
        typed = b"\x7f" if real.emulator or real.ansi else b"\b"
        return self._backspace or self._encoder.encode(Press("backspace", typed))

    def translate(self, press: Press, corner: Position) -> bytes:
        """The bytes for the program. `corner` is where the emulated screen begins."""
        key, data = press
        if isinstance(key, Paste):
            return self._encoder.encode(press)
        # An ADM-3A's arrows are ^H, ^J, ^K and ^L. Without --arrows the program gets those bytes.
        is_control_arrow = len(data) == 1 and key in _ARROWS and self._arrows is not None
        if self._backspace and data in _BACKSPACES.values() and not is_control_arrow:
            return self._backspace
        if self._arrows == "wordstar" and key in _WORDSTAR and (is_control_arrow or len(data) > 1):
            return _WORDSTAR[key]
        return self._encoder.encode(Press(key, b"") if is_control_arrow else press, corner)

    def text_bytes(self, text: str) -> bytes:
        """Printable text, as the emulated keyboard could type it."""
        return self._encoder.encode_text(text)
