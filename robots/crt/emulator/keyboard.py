"""The key encoder: what an emulated terminal sends for a key, a click or typed text."""

import re
import unicodedata

from ..describe.capabilities import KEYS
from ..describe.description import Description
from ..describe.params import DELAY
from ..describe.terminfo import Listing
from ..draw.frame import Position
from ..glyphs import encoded, transliterate
from ..input.keys import PASTE_END, PASTE_START, Click, Key, Paste, Press
from ..input.sequences import function_key
from .mouse import MouseEncoder, MouseReport, read_report
from .state import TerminalState

_ESC = b"\x1b"
_CONTROL_KEYS = {"enter": "\r", "tab": "\t", "escape": "\x1b"}
_ARROWS = {"up": b"A", "down": b"B", "right": b"C", "left": b"D"}
_CURSOR_KEY = re.compile(rb"\x1b[\[O]([A-FH])")
_PF_KEY = re.compile(rb"\x1bO([P-S])")
# Keys with Shift, Alt or Ctrl, as in xterm's ctlseqs. The terminal's answers have other shapes.
_OTHER_KEY = re.compile(rb"\x1b(?:\[\d+(?:;\d+)?[~u]|\[1;\d+[A-HPQS]|\[1;[2-8]R|O\d*[A-Za-z])")
# Text beyond ASCII, or one character with Alt.
_TEXT = re.compile(r"[^\x00-\x7f]+|\x1b[^\x1b]")
_FOCUS_REPORTS = (b"\x1b[I", b"\x1b[O")
# The real keypad is always in application mode. These are its codes for * + , - . / and =.
_KEYPAD_SIGNS = {b"\x1bO%c" % (sign + 64): bytes([sign]) for sign in b"*+,-./"} | {b"\x1bOX": b"="}
_BEGIN = (b"\x1b[E", b"\x1bOE")  # the keypad's 5 without Num Lock
_PASTE_END = re.compile(rb"(\x1b\[|\x9b)201~")


class KeyEncoder:
    """Gives the bytes that an emulated terminal sends for a key, in its present modes."""

    def __init__(self, description: Description, entry: Listing, state: TerminalState) -> None:
        self._traits, self._modes = state.traits, state.modes
        self._mouse = MouseEncoder(state)
        self.return_text = ""  # what Return sends, if the user has chosen
        self._pasted_last = ""  # the last character of a paste's previous piece
        self._text_tail = b""  # the last bytes of text, which may begin a paste's end marker
        self._keys = {
            name: DELAY.sub(b"", entry.strings[cap]).replace(b"\x80", b"\0")
            for name, cap in KEYS.items()
            if entry.strings.get(cap)
        }
        self._keys |= {name: sent[0] for name, sent in description.keys.items() if sent}
        self._switches_keypad = state.traits.ecma or "keypad_on" in description.emulation
        # A few terminals always send the cursor keys' application forms.
        self._switches_cursor = not entry.strings or b"?1h" in entry.strings.get("smkx", b"")
        # Where BS is the left arrow, as on an ADM-3A, the key that erases is RUB, which sends DEL.
        self._backspace = "\x7f" if description.emulator or b"\b" in self._keys.values() else "\b"
        # That a terminal's codes need bit 7 does not mean that it can type more than ASCII.
        self._encoding = description.character_set or ("utf-8" if description.emulator else "ascii")

    def encode(self, press: Press, corner: Position = (0, 0)) -> bytes:
        """The bytes for a press on the real terminal, where the emulated screen begins at `corner`.

        A single byte is sent as that character, even if the real terminal has it on an arrow key.
        """
        key, data = press.key or function_key(press.data), press.data
        if isinstance(key, Paste):
            return self.encode_paste(key)
        if key == "backspace" and self._traits.bbs:  # A BBS takes DEL for the Delete key.
            return b"\b"
        if len(data) == 1:
            return self.encode_text(data.decode(errors="surrogateescape"))
        if report := read_report(data):
            return self._mouse.encode(report, corner)
        if isinstance(key, Click):
            return self._click(key, corner)
        if key is None:
            return self._unnamed(data)
        if data in _BEGIN and self._traits.modern:
            return self._in_present_mode(data)
        if key == "enter" or key.startswith("keypad_"):
            return self._keypad(key)
        if key in _ARROWS and (self._modes.ansi or (self._traits.ecma and key not in self._keys)):
            return self._in_present_mode(b"\x1b[" + _ARROWS[key])
        if key in self._keys:
            return self._in_present_mode(self._keys[key])
        # An emulator's undescribed keys are taken to send what the real terminal's did.
        return self._in_present_mode(data) if self._traits.modern and data[:1] == _ESC else b""

    def encode_key(self, key: Key, corner: Position = (0, 0)) -> bytes:
        """The bytes for a key that is known only by its name. "enter" is Return."""
        if isinstance(key, str):
            if key == "backspace":
                return self.encode_text(self._backspace)
            if key.startswith("ctrl-"):
                return bytes([ord(key[-1]) & 31])
            if key in _CONTROL_KEYS or len(key) == 1:
                return self.encode_text(_CONTROL_KEYS.get(key, key))
        return self.encode(Press(key, b""), corner)

    def encode_text(self, text: str) -> bytes:
        """The bytes for typed text. It is transliterated if the terminal lacks a character."""
        text = text.replace("\r", self.return_text or ("\r\n" if self._modes.new_line else "\r"))
        if self._encoding != "utf-8":  # A letter and its accent may come apart, as from macOS.
            text = unicodedata.normalize("NFC", text)
        data = b"".join(map(self._encode_character, text))
        if self._modes.bracketed_paste:
            data = self._without_paste_end(data)
        return data if self._traits.lower_case else data.upper()

    def _without_paste_end(self, data: bytes) -> bytes:
        """Spoil any end marker in text, or the program would take the rest of a paste for keys."""
        tail = self._text_tail
        text = _PASTE_END.sub(rb"\g<1>201?", tail + data)
        self._text_tail = text[-len(PASTE_END) :]
        return text[len(tail) :]

    def _encode_character(self, char: str) -> bytes:
        return encoded(char, self._encoding) or transliterate(char).encode()

    def encode_paste(self, paste: Paste) -> bytes:
        """The text, between markers if the program has asked for them."""
        text = paste.text
        if self.return_text:
            if self._pasted_last == "\r" and not paste.is_first:
                text = text.removeprefix("\n")
            text = re.sub("\r?\n", "\r", text)
        if paste.text or paste.is_first:
            self._pasted_last = paste.text[-1:]
        data = self.encode_text(text)
        if self._modes.bracketed_paste and paste.is_first:
            data = PASTE_START + data
        if self._modes.bracketed_paste and paste.is_last:
            data += PASTE_END
        return data

    def _in_present_mode(self, code: bytes) -> bytes:
        """A cursor or PF key's code, in the form that the terminal's modes ask for."""
        cursor_key = _CURSOR_KEY.fullmatch(code)
        if self._modes.vt52 and (key := cursor_key or _PF_KEY.fullmatch(code)):
            return _ESC + key[1]
        if cursor_key and self._modes.application_cursor:
            return b"\x1bO" + cursor_key[1]
        if cursor_key and self._traits.ecma and self._switches_cursor:
            return b"\x1b[" + cursor_key[1]
        return code

    def _keypad(self, key: str) -> bytes:
        """A keypad key. Its application codes are the VT100's or VT52's, from xterm's ctlseqs."""
        plain = self.encode_text("\r" if key == "enter" else key[-1])
        if not self._switches_keypad:
            return self._keys.get(key, plain)
        if not self._modes.application_keypad:
            return plain
        is_ecma = (self._traits.ecma or self._modes.ansi) and not self._modes.vt52
        final = b"M" if key == "enter" else bytes([ord("p") + int(key[-1])])
        return (b"\x1bO" if is_ecma else b"\x1b?") + final

    def _unnamed(self, data: bytes) -> bytes:
        """Input that is no named key. The real terminal's replies are dropped."""
        if data in _FOCUS_REPORTS:
            return data if self._modes.focus_reports and self._traits.modern else b""
        if data in _KEYPAD_SIGNS and not self._modes.application_keypad:
            return _KEYPAD_SIGNS[data]
        if _TEXT.fullmatch(text := data.decode(errors="surrogateescape")):
            return self.encode_text(text)
        return data if self._traits.modern and _OTHER_KEY.fullmatch(data) else b""

    def _click(self, click: Click, corner: Position) -> bytes:
        """A press and a release of the left button."""
        press = MouseReport(0, click.row, click.column)
        release = press._replace(released=True)
        return self._mouse.encode(press, corner) + self._mouse.encode(release, corner)


def is_passive(press: Press) -> bool:
    """Whether it is only a change of focus, or the mouse's motion or release, and so no choice."""
    report = None if press.key else read_report(press.data)
    return not report.is_press if report else press.data in _FOCUS_REPORTS
