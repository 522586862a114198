"""The terminal program's keys: splitting and naming them, and the options that change them."""

import contextlib
import re

from ..crt import CrtError, Description
from ..crt.describe.capabilities import KEYS
from ..crt.draw.frame import Position
from ..crt.emulator.emulator import Emulator
from ..crt.input.keys import Paste, Press
from ..crt.input.sequences import ANSWER, function_key, press_of

_BACKSPACES = {"bs": b"\b", "del": b"\x7f"}
_WORDSTAR = {
    "up": b"\x05", "down": b"\x18", "left": b"\x13", "right": b"\x04",
    "page_up": b"\x12", "page_down": b"\x03", "home": b"\x11S", "end": b"\x11D",
    "delete": b"\x07", "insert": b"\x16",
}  # fmt: skip
_CURSOR_KEYS = ("up", "down", "left", "right", "home", "end", "page_up", "page_down")
_KEY_NAMES = {*KEYS, "backspace"} - {"ignore"}
_KEY_CHOICES = (
    "up, down, left, right, home, end, page_up, page_down, insert, delete, backspace, tab, "
    "back_tab, enter, escape, space, f1 to f20, keypad_0 to keypad_9, a character, "
    "a control key such as ^A, or a key's code such as ESC[1;5D"
)
_ANSI_KEY = re.compile(rb"\x1b(?:\[.+|O[0-9;]*[@-~])", re.DOTALL)

KeyMapping = tuple[str | bytes, bytes]  # a key's name or its bytes, and what to send instead


def key_name(code: bytes) -> str:
    return f"Ctrl-{chr(code[0] + 64)}"


def letter_of(press: Press) -> str:
    """A key as a menu reads it: in lower case, as some terminals have only capitals."""
    return press.key.lower() if isinstance(press.key, str) else ""


def parse_key_mapping(option: str) -> KeyMapping:
    """Read KEY=TEXT. The key may itself be an equals sign."""
    from ..crt.describe.notation import parse

    parts = re.fullmatch(r"(.+?)=(.*)", option, re.DOTALL)
    if not parts:
        raise CrtError("must be KEY=TEXT, such as f1=^KD")
    key, text = parts[1], parse(parts[2])
    name = re.sub("[- ]", "_", key.lower())
    if name in _KEY_NAMES:
        return name, text
    if len(key) == 1:
        return key.encode(errors="surrogateescape"), text
    with contextlib.suppress(CrtError):
        code = parse(key)
        if len(code) == 1 or _ANSI_KEY.fullmatch(code):
            return code, text
    raise CrtError(f"{key[:40]} is no key; choose {_KEY_CHOICES}")


def separated(press: Press, real: Description) -> list[Press]:
    """Split what the decoder took for one key, if it is Esc (or Alt) and further keys.

    A late answer to one of our queries is no key at all.
    """
    key, data = press
    if isinstance(key, Paste):
        return [press]
    if key is None and (name := function_key(data, real)):
        return [Press(name, data)]
    if len(data) < 2 or data[0] != 0x1B or any(data in codes for codes in real.keys.values()):
        return [press]
    if data[1] == 0x1B:
        return [press_of("\x1b"), *separated(Press(key, data[1:]), real)]
    if real.ansi and ANSWER.match(data.decode("latin-1")):
        return []
    if _ANSI_KEY.fullmatch(data) or (key and not real.ansi):
        return [press]
    return [press_of(char) for char in data.decode(errors="surrogateescape")]


class Keyboard:
    """The emulator's key encoder, with --key, --backspace and --arrows applied first."""

    def __init__(
        self, emulator: Emulator, backspace: str | None, arrows: str | None, keys: list[KeyMapping]
    ) -> None:
        self._emulator = emulator
        self._mapped = dict(keys)  # The last mapping of a key counts.
        self.arrows, self.backspace = arrows, backspace

    def erase(self, real: Description) -> bytes:
        """What Backspace will most likely send, for the command's line editing."""
        typed = b"\x7f" if real.emulator or real.ansi else b"\b"
        chosen = _BACKSPACES.get(self.backspace or "")
        return chosen or self._emulator.keyboard.encode(Press("backspace", typed))

    def translate(self, press: Press, corner: Position) -> bytes:
        """The bytes for the program. `corner` is where the emulated screen begins."""
        key, data = press
        if isinstance(key, Paste):
            return self._emulator.keyboard.encode(press)
        if data in self._mapped:
            return self._mapped[data]
        if key in self._mapped and data != b"\n":  # The decoder calls ^J "enter" too.
            return self._mapped[key]
        is_control_arrow = self._is_control_arrow(press)
        if self.backspace and data in _BACKSPACES.values() and not is_control_arrow:
            return _BACKSPACES[self.backspace]
        if self.arrows == "wordstar" and key in _WORDSTAR and (is_control_arrow or len(data) > 1):
            return _WORDSTAR[key]
        if is_control_arrow:
            return self._emulator.keyboard.encode(Press(key, b"")) or data
        return self._emulator.keyboard.encode(press, corner)

    def _is_control_arrow(self, press: Press) -> bool:
        """Whether it is an arrow that sends a control code, as an ADM-3A's ^J, ^K and ^L are."""
        if press == ("left", b"\b"):  # It is also the key that erases.
            return self.arrows is not None
        return press.key in _CURSOR_KEYS and len(press.data) == 1 and press.data < b" "
