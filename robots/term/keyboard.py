"""A key of the real terminal -> the bytes that the program gets."""

import re

from ..crt import Click, Description
from ..crt.draw.frame import Position
from ..crt.input.keys import Press
from ..crt.input.sequences import function_key
from ..emulator.emulator import Emulator
from .transliteration import transliterate

_BACKSPACES = {"bs": b"\b", "del": b"\x7f"}
_WORDSTAR = {
    "up": b"\x05", "down": b"\x18", "left": b"\x13", "right": b"\x04",
    "page_up": b"\x12", "page_down": b"\x03", "home": b"\x11S", "end": b"\x11D",
    "delete": b"\x07", "insert": b"\x16",
}  # fmt: skip
_ARROWS = ("up", "down", "left", "right", "home")
_NAMES = {"\x1b": "escape", "\r": "enter", "\t": "tab", "\b": "backspace", "\x7f": "backspace"}
_ANSI_KEY = re.compile(rb"\x1b(?:\[.+|O[0-9;]*[@-~])", re.DOTALL)
_MOUSE = re.compile(rb"\x1b\[<(\d{1,4});(\d{1,4});(\d{1,4})([Mm])")


def key_name(code: bytes) -> str:
    return f"Ctrl-{chr(code[0] + 64)}"


def letter_of(press: Press) -> str:
    """A key as a menu reads it: in lower case, as some terminals have only capitals."""
    return press.key.lower() if isinstance(press.key, str) else ""


def _plain(char: str) -> Press:
    key = char if " " <= char <= "~" else None
    if "\0" < char < " ":
        key = f"ctrl-{chr(ord(char) + 64).lower()}"
    return Press(_NAMES.get(char, key), char.encode())


def separated(press: Press, real: Description) -> list[Press]:
    """The keys in what the decoder took for one: Alt and a key, or Esc and whatever came next."""
    key, data = press
    if key is None and (name := function_key(data, real)):
        return [Press(name, data)]
    if len(data) < 2 or data[0] != 0x1B or any(data in codes for codes in real.keys.values()):
        return [press]
    if data[1] == 0x1B:
        return [_plain("\x1b"), *separated(Press(key, data[1:]), real)]
    if _ANSI_KEY.fullmatch(data) or (key and not real.ansi):
        return [press]
    return [_plain(char) for char in data.decode()]


class Keyboard:
    def __init__(self, emulator: Emulator, backspace: str | None, arrows: str | None) -> None:
        self._emulator = emulator
        self._arrows = arrows
        self._backspace = _BACKSPACES.get(backspace or "")

    def erase(self, real: Description) -> bytes:
        """What Backspace will most likely send, for the command's line editing."""
        return self._backspace or (b"\x7f" if real.emulator or real.ansi else b"\b")

    def translate(self, press: Press, corner: Position) -> bytes:
        """`corner` is where the emulated screen begins on the real one."""
        key, data = press
        emulator = self._emulator
        if isinstance(key, Click):
            click = Click(key.row - corner[0], key.column - corner[1])
            return emulator.key_bytes(Press(click, data))
        if mouse := _MOUSE.fullmatch(data):
            return self._other_button(mouse, corner)
        if data.startswith(b"\x1b[M"):
            return b""
        if len(data) == 1 and not (self._arrows and key in _ARROWS):
            # An ADM-3A's arrows are ^H, ^J, ^K and ^L, which the program may want as such.
            if data in _BACKSPACES.values():
                return self._backspace or data
            if data < b" " and data != b"\r":
                return data
            return emulator.key_bytes(_plain(data.decode()))
        if self._arrows == "wordstar" and key in _WORDSTAR:
            return _WORDSTAR[key]
        if not data.isascii():
            return self.text_bytes(data.decode())
        if data in (b"\x1b[200~", b"\x1b[201~"):
            return data * emulator.modes.bracketed_paste
        return emulator.key_bytes(Press(key, data if len(data) > 1 else b""))

    def text_bytes(self, text: str) -> bytes:
        """Printable text, as the emulated keyboard could type it."""
        description = self._emulator.description
        if description.emulator:
            return text.encode()
        return (
            transliterate(text) if description.lower_case else transliterate(text).upper()
        ).encode()

    def _other_button(self, report: re.Match[bytes], corner: Position) -> bytes:
        """The left button's release is left out: the emulator sends one with each click."""
        button, column, row = map(int, report.groups()[:3])
        row, column, modes = row - corner[0], column - corner[1], self._emulator.modes
        if not (button and modes.mouse and modes.decimal_mouse and min(row, column) > 0):
            return b""
        return b"\x1b[<%d;%d;%d%s" % (button, column, row, report[4])
