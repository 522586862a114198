"""Characters -> keys. A sequence that is not known is still taken whole, and is no key."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import lru_cache

from ..describe.capabilities import FUNCTION_KEYS, SEVEN_BITS, STRING, UNFINISHED
from ..describe.description import Description
from .extended_keys import usual_code
from .keys import Click, Key, Press
from .stage import CTRL_C_AND_R, ESC, ESCAPE_SECONDS, SEQUENCE_SECONDS, XON_XOFF, Stage

_LINE_FEED_SECONDS = 0.1
_LONGEST_SEQUENCE = 1024
_DEL = "\x7f"

_CONTROLS = {
    "\b": "backspace", "\t": "tab", "\n": "enter", "\r": "enter", ESC: "escape", _DEL: "backspace",
}  # fmt: skip
_FINALS = {
    "A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end",
    "E": "keypad_5", "G": "keypad_5",
}  # fmt: skip
_KEYPAD = {chr(ord("p") + digit): f"keypad_{digit}" for digit in range(10)} | {"M": "enter"}
_NUMBERED = {"1": "home", "7": "home", "4": "end", "8": "end", "5": "page_up", "6": "page_down"}
_COMMON = {
    **{f"{lead}{final}": key for lead in "[O" for final, key in _FINALS.items()},
    **{f"{lead}{final}": key for lead in "O?" for final, key in _KEYPAD.items()},
    **{f"[{number}~": key for number, key in _NUMBERED.items()},
}
# As in xterm's ctlseqs, and for the Linux console's first five, terminfo.
_FUNCTION_NUMBERS = (*range(11, 16), *range(17, 22), *range(23, 27), 28, 29, *range(31, 35))
_FUNCTIONS = {
    "[2~": "insert", "[3~": "delete", "[Z": "back_tab",
    **{f"O{final}": f"f{n}" for n, final in enumerate("PQRS", 1)},
    **{f"[[{final}": f"f{n}" for n, final in enumerate("ABCDE", 1)},
    **{f"[{code}~": f"f{n}" for n, code in enumerate(_FUNCTION_NUMBERS, 1)},
}  # fmt: skip
# What terminals really send after ESC, and so may be a sequence even when it comes late.
_OPENERS = {False: "[O?/", True: "[OP]/("}
# The start of an answer about a colour, the terminal's identity or the cursor. No key begins so,
# though one with modifiers may have got as far as the start of the last.
ANSWER = re.compile(r"\x1b+(?:\]\d|\[\?|\[\d+;\d*$)")
# In a window, the other starts of control strings are keys with Alt.
_UNFINISHED_IN_A_WINDOW = re.compile(
    rf"{UNFINISHED[False].pattern}|\x1b+\](?:\d[ -~]*\x1b?)?", re.DOTALL
)


def as_received(sequence: bytes, ansi: bool) -> str:
    """A described key as the earlier stages pass it on."""
    if ansi:
        sequence = sequence.replace(b"\x9b", b"\x1b[").replace(b"\x8f", b"\x1bO")
    return sequence.translate(SEVEN_BITS).replace(b"\0", b"").decode()


def function_key(data: bytes, description: Description | None = None) -> str | None:
    """The name of the function key that sent this. The decoder gives no key for those."""
    text = data.decode(errors="replace")
    for name, sequences in description.keys.items() if description else ():
        sent = (as_received(each, bool(description and description.ansi)) for each in sequences)
        if name in FUNCTION_KEYS and text in sent:
            return name
    return _FUNCTIONS.get(text[1:]) if text.startswith(ESC) else None


def extra_key(data: bytes, description: Description) -> str | None:
    """The function key, Alt combination or non-ASCII character that sent this, if any did."""
    if name := function_key(data, description):
        return name
    text = data.decode(errors="surrogateescape")
    # Only an emulator has Alt. From hardware, ESC and a letter is an undescribed key.
    prefix = "alt-" if description.emulator and text.startswith(ESC) else ""
    char = text[1:] if prefix else text
    is_extra = len(char) == 1 and char.isprintable() and (prefix or not char.isascii())
    return prefix + char if is_extra else None


class SequenceStage(Stage):
    """The last stage, which gathers characters into keys and control sequences."""

    def __init__(
        self,
        report: Callable[[Press], None],
        described: Mapping[str, str],
        *,
        ansi: bool,
        burst: float,
        out_of_band: str,
        verbatim: bool = False,
    ) -> None:
        """One key's bytes come at most `burst` seconds apart; a person is slower than that.

        The `out_of_band` characters can come in the middle of a sequence without ending it.
        """
        self._report = report
        self._described = described
        self._sorted = sorted(described)
        self._first_characters = {sequence[0] for sequence in described}
        unfinished = _UNFINISHED_IN_A_WINDOW if ansi and verbatim else UNFINISHED[ansi]
        self._unfinished = unfinished.fullmatch
        self._openers = _OPENERS[ansi]
        self._burst = burst
        self._out_of_band = out_of_band
        self._padded = not verbatim
        self._last = ""
        self._last_time = 0.0
        self._perhaps_typed = False  # what is pending may be Esc and then another key

    def _is_prefix(self, text: str) -> bool:
        """Whether a longer described key begins with this."""
        after = bisect_right(self._sorted, text)
        return after < len(self._sorted) and self._sorted[after].startswith(text)

    def expects(self, text: str) -> bool:
        if STRING.fullmatch(self.pending):
            return text == ESC + "\\"
        if not self.pending or len(text) > 1:
            return False
        sequence = self.pending + text
        known = self._is_prefix(sequence) or sequence in self._described
        return known or len(self.pending) > 1 or text in self._openers

    def take(self, char: str, at: float) -> None:
        if " " <= char <= "~" and not self.pending and char not in self._first_characters:
            self._last, self._last_time = char, at  # the fast path, for an unmarked paste
            self._report(press_of(char))
            return
        if char in self._out_of_band and self.pending + char not in self._described:
            self._report(press_of(char))
            return
        pause, after_return = at - self._last_time, self._last == "\r"
        self._last, self._last_time = char, at
        if self._padded and char in "\n\0" and after_return and pause <= _LINE_FEED_SECONDS:
            return
        is_fill = (char == "\0" and self.pending) or (char == _DEL and len(self.pending) > 1)
        if not (is_fill and self._padded) or self.pending + char in self._described:
            self._add(char, late=pause > self._burst)
        self.deadline = at + (SEQUENCE_SECONDS if len(self.pending) > 2 else ESCAPE_SECONDS)

    def _add(self, char: str, late: bool) -> None:
        pending, sequence = self.pending, self.pending + char
        after_lone_key = late and len(pending) == 1
        if self._is_prefix(sequence):
            self.pending, self._perhaps_typed = sequence, after_lone_key
        elif sequence in self._described:
            self.pending, self._perhaps_typed = sequence, False
            self.flush()
        elif pending and self._is_cut_short_by(char, after_lone_key):
            self.flush()
            self._add(char, late)
        elif self._unfinished(sequence):
            # Past the limit its middle is dropped, but it is still read to its end.
            self.pending = pending[: _LONGEST_SEQUENCE - 1] + char
            self._perhaps_typed = after_lone_key
        elif not pending:
            self._report(press_of(char))
        elif (
            pending.endswith(ESC)
            and len(pending) > 1
            and STRING.fullmatch(pending)
            and char != "\\"
        ):
            self.pending = ESC  # What looked like a string's end starts another sequence.
            self._add(char, late)
        else:
            self.pending, self._perhaps_typed = "", False
            if len(code := usual_code(sequence)) == 1:
                self._report(press_of(code))
            elif code:
                self._report(Press(_standard(code), _bytes_of(code)))

    def _is_cut_short_by(self, char: str, after_lone_key: bool) -> bool:
        # Ctrl-C and Ctrl-R get through whatever noise came before them.
        if self.pending in self._described or char in CTRL_C_AND_R:
            return True
        if after_lone_key:
            return self.pending != ESC or char not in self._openers
        if self._unfinished(self.pending + char):
            return False
        return char == ESC or (char < " " and char != "\a" and self.pending[0] == ESC)

    def flush(self) -> None:
        pending, typed = self.pending, self._perhaps_typed
        self.pending, self._perhaps_typed = "", False
        if pending in self._described:
            name = self._described[pending]
            if name in FUNCTION_KEYS:  # terminfo calls some keys of the VT100's keypad so.
                self._report(Press(_standard(pending), _bytes_of(pending)))
            else:
                self._report(Press(None if name == "ignore" else name, _bytes_of(pending)))
        elif len(pending) == 1 or typed:
            for char in pending:
                self._report(press_of(char))
        elif pending:
            self._report(Press(None, _bytes_of(pending)))


@lru_cache(1024)
def press_of(char: str) -> Press:
    """The press for one character on its own."""
    key = char if " " <= char <= "~" else None
    if "\0" < char < " ":
        key = f"ctrl-{chr(ord(char) + 64).lower()}"
    return Press(_CONTROLS.get(char, key), _bytes_of(char))


def _bytes_of(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _standard(sequence: str) -> Key | None:
    if not sequence.startswith(ESC):
        return None
    rest = sequence.lstrip(ESC)
    if press := re.fullmatch(r"\[<0;(\d{1,4});(\d{1,4})M", rest):
        return Click(int(press[2]) - 1, int(press[1]) - 1)
    if press := re.fullmatch(r"\[M (.)(.)", rest, re.DOTALL):
        return Click((ord(press[2]) - 33) % 128, (ord(press[1]) - 33) % 128)
    return _COMMON.get(rest)


def uses_xon_xoff(described: Mapping[str, str]) -> bool:
    """Whether a key that matters sends ^S or ^Q, which then cannot be flow control."""
    moves = (key for key, name in described.items() if name not in ("ignore", *FUNCTION_KEYS))
    return any(set(key) & set(XON_XOFF) for key in moves)
