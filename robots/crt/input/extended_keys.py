"""Keys in the kitty keyboard protocol or xterm's modifyOtherKeys -> their usual codes.

An earlier program may have left either on. Reading them needs no query, and leaves no mode to
restore. The codes are from kitty's docs/keyboard-protocol.rst and xterm's ctlseqs.
"""

import re

from .stage import ESC

_KEY = re.compile(
    r"\x1b\[(?P<code>\d{1,6})(?::(?P<shifted>\d{0,6}))?(?::(?P<latin>\d{1,6}))?"
    r"(?:;(?P<modifiers>[1-9]\d{0,2})?(?::(?P<event>\d))?)?(?:;(?P<text>\d{1,6}))?"
    r"(?P<final>[A-FHPQS~u])"
)
_MODIFY_OTHER_KEYS = re.compile(r"\x1b\[27;(\d+);(\d+)~")
_SHIFT, _ALT, _CTRL, _CAPS_LOCK, _NUM_LOCK = 1, 2, 4, 64, 128
_RELEASE = "3"
_PRIVATE_USE = range(57344, 63744)  # keys with no character, such as Shift itself
_MOVES = ("D", "C", "A", "B", "5~", "6~", "H", "F", "2~", "3~")
_KEYPAD = dict(enumerate([*"0123456789./*-+\r=,", *(f"{ESC}[{end}" for end in _MOVES)], 57399))


def usual_code(sequence: str) -> str:
    """What the key sends in neither mode, which may be nothing. Other sequences are unchanged."""
    key = _KEY.fullmatch(_MODIFY_OTHER_KEYS.sub(ESC + r"[\2;\1u", sequence))
    if not key:
        return sequence
    code, final, modifiers = int(key["code"]), key["final"], int(key["modifiers"] or 1) - 1
    held = modifiers & ~(_CAPS_LOCK | _NUM_LOCK)
    if key["event"] == _RELEASE:
        return ""
    if final != "u":
        if held == modifiers and not key["event"]:
            return sequence
        parameters = f"{code};{held + 1}" if held else str(code) if final == "~" else ""
        return f"{ESC}[{parameters}{final}"
    if code in _PRIVATE_USE:
        return _KEYPAD.get(code, "")
    char = _character(key, modifiers)
    if char == "\t" and held == _SHIFT:
        return ESC + "[Z"
    if held > _SHIFT | _ALT | _CTRL or (held & ~_ALT and not char.isprintable()):
        return sequence  # Shift-Return, for one, has no usual code.
    if held & _CTRL:
        char = chr(int(key["latin"] or code))
        if not re.fullmatch("[ @-_a-z]", char):
            return sequence
        char = chr(ord(char) & 31)
    return ESC + char if held & _ALT else char


def _character(key: re.Match[str], modifiers: int) -> str:
    """The key's character, with Shift and Caps Lock applied."""
    given = key["text"] or key["shifted"]
    char = chr(int(given or key["code"]))
    is_capital = bool(modifiers & _SHIFT) != bool(modifiers & _CAPS_LOCK)
    char = char.upper()[0] if is_capital and not given else char
    return char.encode(errors="replace").decode()  # The number may be a surrogate's.
