"""The vocabulary of descriptions: output capabilities, key names, and the syntax of keys."""

import re
from typing import NamedTuple


class Capability(NamedTuple):
    """One operation that a description can give a string for, such as clearing the screen."""

    terminfo: str  # its name in terminfo, or "" if it has none
    parameters: int
    meaning: str


OUTPUT = {
    "address": Capability("cup", 2, "go to row %p1, column %p2, both counted from 0"),
    "clear": Capability("clear", 0, "clear the screen"),
    "home": Capability("home", 0, "go to the top left corner"),
    "carriage_return": Capability("cr", 0, "go to the start of this row"),
    "up": Capability("cuu1", 0, "go up one row"),
    "down": Capability("cud1", 0, "go down one row"),
    "left": Capability("cub1", 0, "go left one column"),
    "right": Capability("cuf1", 0, "go right one column"),
    "up_by": Capability("cuu", 1, "go up %p1 rows"),
    "down_by": Capability("cud", 1, "go down %p1 rows"),
    "left_by": Capability("cub", 1, "go left %p1 columns"),
    "right_by": Capability("cuf", 1, "go right %p1 columns"),
    "to_row": Capability("vpa", 1, "go to row %p1 in this column"),
    "to_column": Capability("hpa", 1, "go to column %p1 in this row"),
    "erase_line": Capability("el", 0, "erase to the end of the row"),
    "erase_below": Capability("ed", 0, "erase to the end of the screen"),
    "erase_characters": Capability("ech", 1, "erase %p1 cells, without moving"),
    "scroll_up": Capability("ind", 0, "on the last row, scroll up"),
    "scroll_down": Capability("ri", 0, "on the first row, scroll down"),
    "scroll_up_by": Capability("indn", 1, "scroll up %p1 rows"),
    "scroll_down_by": Capability("rin", 1, "scroll down %p1 rows"),
    "region": Capability("csr", 2, "scroll only rows %p1 to %p2"),
    "insert_line": Capability("il1", 0, "open a blank row here"),
    "insert_lines": Capability("il", 1, "open %p1 blank rows here"),
    "delete_line": Capability("dl1", 0, "take this row out"),
    "delete_lines": Capability("dl", 1, "take %p1 rows out"),
    "insert_character": Capability("ich1", 0, "open a blank cell here"),
    "insert_characters": Capability("ich", 1, "open %p1 blank cells here"),
    "insert_on": Capability("smir", 0, "start inserting what is printed"),
    "insert_off": Capability("rmir", 0, "stop inserting"),
    "delete_character": Capability("dch1", 0, "take this cell out"),
    "delete_characters": Capability("dch", 1, "take %p1 cells out"),
    "cancel": Capability("", 0, "end a half-received sequence"),
    "init": Capability("is2", 0, "sent at the start and with every redraw"),
    "reset": Capability("rmcup", 0, "sent on leaving"),
    "highlight": Capability("smso", 0, "start highlighted text"),
    "bold": Capability("bold", 0, "start bold text"),
    "dim": Capability("dim", 0, "start dim text"),
    "underline": Capability("smul", 0, "start underlined text"),
    "blink": Capability("blink", 0, "start blinking text"),
    "italic": Capability("sitm", 0, "start italic text"),
    "strike": Capability("", 0, "start struck-through text"),
    "colour": Capability("setaf", 1, "start colour %p1; 0 is black and 7 is white"),
    "background": Capability("setab", 1, "start background colour %p1"),
    "direct_colour": Capability("", 3, "start the colour of red %p1, green %p2, blue %p3"),
    "direct_background": Capability("", 3, "the same, for the background"),
    "plain": Capability("sgr0", 0, "end every attribute and colour"),
    "graphics_on": Capability("smacs", 0, "start the line-drawing set"),
    "graphics_off": Capability("rmacs", 0, "end the line-drawing set"),
    "hide_cursor": Capability("civis", 0, "hide the cursor"),
    "show_cursor": Capability("cnorm", 0, "show the cursor"),
    "cursor_shape": Capability("", 1, "give the cursor shape %p1 of DECSCUSR; 0 is the user's"),
    "cursor_colour": Capability("", 3, "give the cursor red %p1, green %p2, blue %p3"),
    "own_cursor_colour": Capability("", 0, "give the cursor the user's colour"),
    "bell": Capability("bel", 0, "ring the bell"),
    "mouse_on": Capability("", 0, "start reporting clicks, as xterm does"),
    "mouse_off": Capability("", 0, "stop reporting clicks"),
}
ATTRIBUTES = (
    "highlight", "bold", "dim", "underline", "blink", "italic", "strike",
    "colour", "background", "direct_colour", "direct_background",
)  # fmt: skip
# A description must give both capabilities of a pair, or neither.
PAIRS = (
    ("mouse_on", "mouse_off"),
    ("insert_on", "insert_off"),
    ("graphics_on", "graphics_off"),
    ("hide_cursor", "show_cursor"),
    ("cursor_colour", "own_cursor_colour"),
    ("direct_colour", "direct_background"),
)
# ISO 8613-6's direct colours, in the form with semicolons that most emulators take (see xterm's
# ctlseqs).
DIRECT_COLOURS = {
    "direct_colour": b"\x1b[38;2;%p1%d;%p2%d;%p3%dm",
    "direct_background": b"\x1b[48;2;%p1%d;%p2%d;%p3%dm",
}
# The games ignore these keys. They are for programs that run on an emulated terminal.
FUNCTION_KEYS = {
    "insert": "kich1", "delete": "kdch1", "back_tab": "kcbt",
    **{f"f{number}": f"kf{number}" for number in range(1, 21)},
}  # fmt: skip
# Each key that a description can list, with its name in terminfo if it has one.
KEYS = {
    "up": "kcuu1", "down": "kcud1", "left": "kcub1", "right": "kcuf1",
    "home": "khome", "end": "kend", "page_up": "kpp", "page_down": "knp",
    **{f"keypad_{digit}": "" for digit in range(10)},
    "enter": "kent", **FUNCTION_KEYS, "ignore": "",
}  # fmt: skip

SEVEN_BITS = bytes(code & 127 for code in range(256))  # a bytes.translate table that clears bit 7

# The incomplete start of a sequence that any terminal may send: a control sequence, an X10 mouse
# report, a Linux console function key, a keypad code, or the VT52's identification.
_PREFIX = r"\x1b+(?:\[M.{0,2}|\[\[|\[[0-?]*[ -/]*|O[0-9;]*|[?/])?"
# An ANSI terminal may also answer with a control string. This matches one up to its ST or BEL.
STRING = re.compile(r"\x1b[P\]^_X][^\x07\x1b]*\x1b?")
# The pattern for incomplete input, by whether the terminal is ANSI.
UNFINISHED = {
    False: re.compile(_PREFIX, re.DOTALL),
    True: re.compile(rf"{_PREFIX}|\x1b[ -.]+|{STRING.pattern}", re.DOTALL),
}


def has_standard_syntax(sequence: bytes, ansi: bool) -> bool:
    """Whether the key decoder reads this as one sequence even if no description lists it."""
    is_prefix = UNFINISHED[ansi].fullmatch
    text = sequence.translate(SEVEN_BITS).decode()
    return not is_prefix(text) and all(is_prefix(text[:n]) for n in range(1, len(text)))
