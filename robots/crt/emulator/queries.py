"""Answering queries. Only an emulator reports colours, modes, settings, size and capabilities.

An answer is made of fixed text and of numbers that are formatted here. It holds no text from the
program and no control but its own delimiters, since a shell may read it as typing. The forms are
checked against xterm's own answers.
"""

from ..draw.palette import brightness, nearest_of_256
from ..draw.style import Colour, Rgb, Style, rendition
from .colours import BACKGROUND, FOREGROUND, PALETTE, parse_colour
from .cursor import Cursor
from .modes import ModeSetter
from .pen import HIDDEN, PROTECTED, parameter_value
from .state import TerminalState

_CSI, _DCS, _OSC, _ST = "\x1b[", "\x1bP", "\x1b]", "\x1b\\"
# By a sequence's name and first parameter.
_VT100_ANSWERS = {
    ("c", 0): f"{_CSI}?1;2c",
    ("n", 5): f"{_CSI}0n",  # Nothing is wrong.
    ("x", 0): f"{_CSI}2;1;1;112;112;1;0x",  # No parity, eight bits and 9600 baud.
    ("x", 1): f"{_CSI}3;1;1;112;112;1;0x",
}
_XTERM_ANSWERS = _VT100_ANSWERS | {
    (">c", 0): f"{_CSI}>1;10;0c",  # a VT220
    (">q", 0): f"{_DCS}>|cpm-robots{_ST}",  # XTVERSION
    ("=c", 0): f"{_DCS}!|00000000{_ST}",  # the unit's serial number
    ("t", 11): f"{_CSI}1t",  # The window is open.
    ("?n", 15): f"{_CSI}?13n",  # There is no printer.
    ("?n", 25): f"{_CSI}?21n",  # Keys cannot be programmed.
    ("?n", 26): f"{_CSI}?27;0n",  # The keyboard's language is unknown.
    ("?n", 55): f"{_CSI}?53n",  # There is no DEC locator,
    ("?n", 56): f"{_CSI}?57;0n",  # and so it has no type.
    ("?n", 62): f"{_CSI}0*{{",  # There is no room for macros.
    ("?n", 75): f"{_CSI}?70n",  # The line has had no errors.
    ("?n", 85): f"{_CSI}?83n",  # There is one session.
}
_TEXT_AREA, _WHOLE_SCREEN = 18, 19
_PLACE, _THEME = 6, 996
# DECRPM's values.
_UNKNOWN, _SET, _RESET, _ALWAYS_SET, _ALWAYS_RESET = range(5)
_FIXED_ANSI_MODES = {
    **dict.fromkeys((1, 2, 3, 5, 7, 10, 11, *range(13, 20)), _ALWAYS_RESET),
    12: _ALWAYS_SET,  # There is no local echo.
}
_FIXED_PRIVATE_MODES = {
    **dict.fromkeys((3, 4, 18, 19, 42, 60, 1007, 1034), _ALWAYS_RESET),
    8: _ALWAYS_SET,  # Keys repeat.
}
_SGR_CODES = {
    Style.BOLD: 1, Style.DIM: 2, Style.ITALIC: 3, Style.UNDERLINE: 4, Style.BLINK: 5,
    Style.REVERSE: 7, Style.STRIKE: 9,
}  # fmt: skip
_CAPABILITIES = {"Co": "256", "colors": "256"}
_SET_PALETTE, _RESET_PALETTE = 4, 104
# By OSC number. Until a program sets the cursor's colour, it is taken to be the text's.
_DEFAULT_SLOTS = {10: FOREGROUND, 11: BACKGROUND, 12: FOREGROUND}
_CURSOR_COLOUR = 12
_RESET_OFFSET = 100  # OSC 110 resets what OSC 10 sets, and so on.


class QueryResponder:
    """Answers queries from a terminal's state, and obeys an xterm's changes of colour."""

    def __init__(self, state: TerminalState, cursor: Cursor, modes: ModeSetter) -> None:
        self._state, self._screen, self._colours = state, state.main, state.colours
        self._cursor, self._modes = cursor, modes
        self._is_xterm = state.traits.modern and not state.traits.bbs

    def _reply(self, text: str) -> None:
        self._state.reply(text.encode("latin-1"))

    def sequence(self, name: str, number: int) -> bool:
        """Answer a control sequence, given its first parameter. Returns whether it was a query."""
        answer = self._answer(name, number)
        self._reply(answer)
        return bool(answer)

    def _answer(self, name: str, number: int) -> str:
        screen, (top, left) = self._screen, self._cursor.corner
        if (name, number) == ("c", 0) and self._state.traits.identity:
            return self._state.traits.identity.decode("latin-1")
        if number == _PLACE and (name == "n" or (name == "?n" and self._is_xterm)):
            return f"{_CSI}{name[:-1]}{screen.row - top + 1};{screen.column - left + 1}R"
        if not self._is_xterm:
            return _VT100_ANSWERS.get((name, number), "")
        if name == "$p":
            is_set = {4: screen.inserting, 20: self._state.modes.new_line}.get(number)
            return f"{_CSI}{number};{_mode_value(is_set, _FIXED_ANSI_MODES.get(number))}$y"
        if name == "?$p":
            value = _mode_value(self._modes.private_mode(number), _FIXED_PRIVATE_MODES.get(number))
            return f"{_CSI}?{number};{value}$y"
        if name == "t" and number in (_TEXT_AREA, _WHOLE_SCREEN):
            return f"{_CSI}{number - 10};{screen.rows};{screen.columns}t"
        if (name, number) == ("?n", _THEME):
            is_light = brightness(self._visible(BACKGROUND)) > 0.5
            return f"{_CSI}?997;{2 if is_light else 1}n"
        return _XTERM_ANSWERS.get((name, number), "")

    def string(self, text: str, end: str) -> bool:
        """Act on a control string that `end` ended. Returns whether it was understood."""
        if not self._is_xterm:
            return False
        if text.startswith("P$q"):
            setting = self._setting(text[3:])
            self._reply(f"{_DCS}1$r{setting}{_ST}" if setting else f"{_DCS}0$r{_ST}")
        elif text.startswith("P+q"):
            self._report_capabilities(text[3:].upper().split(";"))
        elif text.startswith("]"):
            command, *fields = text[1:].split(";")
            return self._colour_command(parameter_value(command), fields, end)
        else:
            return False
        return True

    def _setting(self, name: str) -> str:
        """The sequence that would restore a setting (DECRQSS), or "" if there is none."""
        screen = self._screen
        settings = {
            "m": self._rendition(),
            "r": f"{screen.top + 1};{screen.bottom + 1}",
            "s": f"{screen.left + 1};{screen.right + 1}",
            '"q': 1 if screen.pen & PROTECTED else 0,
            " q": self._state.modes.cursor_look.shape,
            "t": screen.rows,
            "*|": screen.rows,
            "$|": screen.columns,
            "$}": 0,  # Output goes to the main display,
            "$~": 0,  # and there is no status line.
        }
        return f"{settings[name]}{name}" if name in settings else ""

    def _rendition(self) -> str:
        attributes, front, back = rendition(self._screen.pen)
        codes = [0, *(code for style, code in _SGR_CODES.items() if attributes & style)]
        if self._screen.pen & HIDDEN:
            codes.append(8)
        colours = self._colour_code(front, 30), self._colour_code(back, 40)
        return ";".join([*map(str, codes), *filter(None, colours)])

    def _colour_code(self, colour: Colour, base: int) -> str:
        # Neovim sets a direct colour, and uses them from then on if it reads the same one back.
        if isinstance(colour, Rgb) and not self._colours.shows_direct:
            colour = nearest_of_256(colour)
        if colour is None:
            return ""
        if isinstance(colour, Rgb):
            return f"{base + 8}:2::{colour.red}:{colour.green}:{colour.blue}"
        if colour < 16:
            return str(base + colour if colour < 8 else base + 60 + colour - 8)
        return f"{base + 8}:5:{colour}"

    def _report_capabilities(self, names: list[str]) -> None:
        """XTGETTCAP. The first unknown name ends it, and unlike xterm we do not repeat that."""
        known = {_hex(name): f"{_hex(name)}={_hex(value)}" for name, value in _CAPABILITIES.items()}
        for name in names:
            if name not in known:
                self._reply(f"{_DCS}0+r{_ST}")
                return
            self._reply(f"{_DCS}1+r{known[name]}{_ST}")

    def _colour_command(self, command: int, fields: list[str], end: str) -> bool:
        changed = self._colours.changed
        if command == _SET_PALETTE:
            for number, field in zip(fields[::2], fields[1::2], strict=False):
                if number.isdecimal() and (slot := int(number)) in PALETTE:
                    self._ask_or_set(f"{command};{slot}", slot, field, end)
        elif command in _DEFAULT_SLOTS:
            for each, field in zip(range(command, _CURSOR_COLOUR + 1), fields, strict=False):
                if each != _CURSOR_COLOUR or field == "?":
                    self._ask_or_set(str(each), _DEFAULT_SLOTS[each], field, end)
                elif colour := parse_colour(field):
                    self._state.modes.cursor_colour = colour
        elif command == _RESET_PALETTE:
            slots = [int(field) for field in fields if field.isdecimal()]
            for slot in set(slots if any(fields) else changed).intersection(PALETTE):
                changed.pop(slot, None)
        elif command - _RESET_OFFSET not in _DEFAULT_SLOTS:
            return False
        elif command - _RESET_OFFSET == _CURSOR_COLOUR:
            self._state.modes.cursor_colour = None
        else:
            changed.pop(_DEFAULT_SLOTS[command - _RESET_OFFSET], None)
        return True

    def _ask_or_set(self, label: str, slot: int, field: str, end: str) -> None:
        if field == "?":
            chosen = self._state.modes.cursor_colour if label == str(_CURSOR_COLOUR) else None
            parts = "/".join(f"{part:02x}" * 2 for part in chosen or self._visible(slot))
            self._reply(f"{_OSC}{label};rgb:{parts}" + ("\a" if end == "\a" else _ST))
        elif colour := parse_colour(field):
            self._colours.changed[slot] = colour

    def _visible(self, slot: int) -> Rgb:
        if self._state.modes.reverse_screen and slot not in PALETTE:
            slot = BACKGROUND if slot == FOREGROUND else FOREGROUND
        return self._colours[slot]


def _mode_value(is_set: bool | None, fixed: int | None) -> int:
    if is_set is None:
        return fixed or _UNKNOWN
    return _SET if is_set else _RESET


def _hex(text: str) -> str:
    return text.encode().hex().upper()
