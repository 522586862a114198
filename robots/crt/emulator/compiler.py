"""Building a terminal's code tables from its description and its terminfo entry.

A string becomes a code only if the codes so far do not already have its effect. So `home` and
`erase_below` together need no code for `clear`, and an ANSI terminal has codes only where it
departs from ECMA-48.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ..describe.capabilities import OUTPUT
from ..describe.description import Description
from ..describe.emulation import EMULATION
from ..describe.params import DELAY, Template
from ..describe.terminfo import Listing
from ..draw.frame import Frame, Size
from ..draw.row import styled
from ..draw.style import Style, rendition
from ..errors import CrtError
from . import codes
from .codes import CSI, FOREIGN_CSI, SKIP, Action, CodeTable, CodeTables, Values
from .parser import CodeParser
from .pen import HIDDEN
from .screen import Screen
from .state import ACTIONS, PEN, TerminalState
from .traits import SGR_TRAITS, Traits

_USUAL = {b"\r": "carriage_return", b"\n": "scroll_up", b"\b": "left", b"\t": "tab", b"\a": "bell"}
_TEXT = (*range(32, 127), *range(129, 256))
_REPLIES = ("identity", "cursor_report")
_FEWEST_VALUES = 128  # so that any byte is taken as a parameter, in range or not
_PIECE = re.compile(rb"\x1b?[^\x1b]*")
# The Linux console's palette strings begin as ECMA-48's commands do, but have no terminator.
_LINUX_PALETTE = b"\x1b]P"
# Readline sends these around every line that it reads, whatever the terminal.
_PASTE_MODES = (CSI + b"?2004h", CSI + b"?2004l")
# The codes of the quirk `block_graphics`. An action's own value says whether to set or to clear.
_PIXEL_CODES = {
    b"\x1b*%c%c": Action("draw", (True,)), b"\x1bL%c%c%c%c": Action("draw", (True,)),
    b"\x1b %c%c": Action("draw", (False,)), b"\x1bD%c%c%c%c": Action("draw", (False,)),
    b"\x1bB5": Action("video_mode", (True,)), b"\x1bC5": Action("video_mode", (False,)),
}  # fmt: skip

_TERMINFO = {each.terminfo: name for name, each in OUTPUT.items() if name in EMULATION} | {
    "nel": "new_line", "ll": "last_row", "ht": "tab", "cbt": "back_tab", "hts": "set_tab",
    "tbc": "clear_tabs", "sc": "save_cursor", "rc": "restore_cursor", "el1": "erase_line_start",
    "smam": "wrap_on", "rmam": "wrap_off", "rev": "highlight", "invis": "hidden",
    "setf": "blue_first_colour", "setb": "blue_first_background", "op": "own_colours",
    "rmso": "only_underline", "rmul": "underline_off", "rep": "repeat", "scp": "ignore",
}  # fmt: skip
_PARAMETERS = {"setf": 1, "setb": 1, "scp": 1, "rep": 2}
_PARAMETERS |= {each.terminfo: each.parameters for each in OUTPUT.values()}
# These strings change nothing that we show, but must not be printed as text.
_IGNORED = """
    is1 is2 is3 rs1 rs2 rs3 smcup rmcup smkx rmkx enacs flash cvvis oc dsl smln rmln smm rmm
    smxon rmxon sitm ritm smdc rmdc ip prot pad mgc smpch rmpch mc0 mc4
"""
_IGNORED_OUTPUT = (
    "cancel", "init", "reset", "mouse_on", "mouse_off", "italic", "strike", "own_cursor_colour",
)  # fmt: skip
# sgr's parameters, but for the last two: protection and the line-drawing set.
_SGR_STYLES = (
    Style.HIGHLIGHT, Style.UNDERLINE, Style.REVERSE, Style.BLINK, Style.DIM, Style.BOLD, HIDDEN,
)  # fmt: skip
_SGR_PARAMETERS = 9
# Of two definitions of one string, the one that does more comes first, and is kept.
_PRECEDENCE = (
    "new_line", "scroll_up", "scroll_down", "left_wrapping", "clear", "home", "toggle_insert",
    "toggle_highlight", "toggle_underline", "select", "plain",
)  # fmt: skip
# Where the entry gives a string of [output] one of these effects, that is the more exact.
_MORE_EXACT = ("new_line", "left_wrapping", "toggle_insert")
_PRINT_FIRST = b"%p1%c"

_LARGEST_TRIAL = (24, 80)
_SAMPLES: dict[int, list[Values]] = {0: [()], 1: [(2,), (3,), (7,)], 2: [(0, 1), (3, 12), (9, 11)]}
_REPEAT_SAMPLES: list[Values] = [(65, 3), (66, 11)]
_AT_THE_MARGIN = ("insert_line", "delete_line", "scroll_", "left_wrapping")
_ENDINGS = ("plain", "only_underline")
_SGR_SEQUENCE = re.compile(rb"(\x1b\[|\x9b)[0-9;:]*m")


class _Definition(NamedTuple):
    """A string of a description or a terminfo entry, with the action that it is said to have."""

    action: Action  # its values follow those of the parameters
    template: Template
    parameters: int = 0

    @property
    def sample(self) -> bytes:
        return self.template.expand(*(65, 3) if self.action.name == "repeat" else (1, 2))


def _definitions(description: Description, entry: Listing, *, with_sgr: bool) -> list[_Definition]:
    """The definitions in [output] and the entry, shortest first, as long ones reuse short ones."""
    own = [
        _Definition(Action(name), description.template(name), OUTPUT[name].parameters)
        for name in description.output
        if name in EMULATION
    ]
    if not description.clear_homes:
        erase = Action("erase_screen")
        own = [each._replace(action=erase) if each.action.name == "clear" else each for each in own]
    taken = {definition.sample for definition in own if definition.action.name not in PEN}
    theirs = [
        definition
        for definition in _from_terminfo(entry, with_sgr)
        if definition.sample not in taken or definition.action.name in _MORE_EXACT
    ]

    def order(definition: _Definition) -> tuple[int, int]:
        name = definition.action.name
        rank = _PRECEDENCE.index(name) if name in _PRECEDENCE else len(_PRECEDENCE)
        return len(definition.sample), rank

    return sorted((definition for definition in theirs + own if definition.sample), key=order)


def _ignored_strings(description: Description, entry: Listing) -> list[bytes]:
    strings = [entry.strings.get(name, b"") for name in _IGNORED.split()]
    strings += [description.output.get(name, b"") for name in _IGNORED_OUTPUT]
    return sorted({DELAY.sub(b"", string) for string in strings} - {b""}, key=lambda s: (len(s), s))


def _from_terminfo(entry: Listing, with_sgr: bool) -> Iterator[_Definition]:
    strings = {name: DELAY.sub(b"", string) for name, string in entry.strings.items()}
    for name, string in strings.items():
        with suppress(CrtError):  # A string that we cannot expand is left unknown.
            if name == "rep" and string.startswith(_PRINT_FIRST):
                rest = string.removeprefix(_PRINT_FIRST).replace(b"%p2", b"%p1")
                yield _Definition(Action("repeat_last"), Template(rest, 1), 1)
            elif name == "sgr" and with_sgr:
                yield from _expand_sgr(Template(string, _SGR_PARAMETERS))
            elif name == "tsl" and strings.get("fsl"):
                start = Template(string, 1 if b"%" in string else 0).expand(0)
                yield _Definition(Action(SKIP, tuple(strings["fsl"])), Template(start))
            elif name in _TERMINFO and (action := _action(name, strings, entry.numbers)):
                parameters = _PARAMETERS.get(name, 0)
                yield _Definition(action, Template(string, parameters), parameters)


def _action(name: str, strings: Mapping[str, bytes], flags: Mapping[str, int]) -> Action | None:
    """What a string of terminfo does, which may depend on the entry's other strings."""
    string, ends = strings[name], [strings.get(end) for end in ("rmso", "rmul", "sgr0")]
    if name == "cub1" and "bw" in flags:
        return Action("left_wrapping")
    if name == "nel" and string in (strings.get("cud1"), strings.get("cr")):
        return None  # ncurses also sends this string as a plain cud1 or cr.
    if name in ("smir", "rmir") and strings.get("smir") == strings.get("rmir"):
        return Action("toggle_insert")
    if name == "smir" and strings.get("rmir") == b"":
        return Action("insert_text")
    if name in ("smam", "rmam") and strings.get("smam") == strings.get("rmam"):
        return None  # a mistake in the entry
    if name == "cnorm" and "civis" not in strings:
        return Action("ignore")
    if name in ("smso", "smul") and string == strings.get("rm" + name[2:]):
        return Action(f"toggle_{_TERMINFO[name]}")
    if name in ("rmso", "rmul", "sgr0"):
        ends_all = name == "sgr0" or ends.count(string) > 1 or (name == "rmso" and not ends[1])
        if ends_all and strings.get("rmacs") and strings["rmacs"] in string:
            return Action("select", (Style.PLAIN, False))
        if ends_all:
            return Action("plain")
    return Action(_TERMINFO[name])


def _expand_sgr(sgr: Template) -> Iterator[_Definition]:
    """Every string that sgr can give, each with the smallest set of attributes that gives it."""
    seen = set()
    for count in range(_SGR_PARAMETERS + 1):
        for chosen in combinations(range(_SGR_PARAMETERS), count):
            values = [number in chosen for number in range(_SGR_PARAMETERS)]
            if (string := sgr.expand(*values)) not in seen:
                seen.add(string)
                style = sum({style for style, on in zip(_SGR_STYLES, values, strict=False) if on})
                yield _Definition(Action("select", (style, values[-1])), Template(string))


class TableCompiler:
    """Builds the code tables of one terminal, by adding its strings one at a time."""

    def __init__(self, traits: Traits, size: Size, entry: Listing) -> None:
        self._traits, self._entry = traits, entry
        self._count = max(*size, _FEWEST_VALUES) + 1
        own = None if traits.ecma else CodeTable(size, _TEXT)
        self._tables = CodeTables(own, CodeTable(size, range(256)))
        self._table = own or self._tables.ecma
        self._checker = _TableChecker(traits, size, self._tables, entry)

    def compile(self, description: Description) -> CodeTables:
        entry = self._entry
        if not self._traits.ecma:
            for code, name in _USUAL.items():
                self._table.add(code, Action(name))
        if "prints_nul" in self._traits.quirks:
            self._table.add(b"\0", Action("print_nul"))
        if self._traits.has_pixels:
            blocks = codes.Pattern([{bytes([byte]): (byte,) for byte in range(128, 256)}])
            self._table.add(blocks, Action("block"))
            for code, action in _PIXEL_CODES.items():
                self._table.add(codes.with_wildcards(code, as_values=True), action)
        for name, sources in description.emulation.items():
            for source in sources:
                is_trait = name in _REPLIES or (self._traits.ecma and (name, source) in SGR_TRAITS)
                if not is_trait:
                    self._add_listed(name, source)
        with_sgr = not (self._checker.trusts_sgr and b"m" in entry.strings.get("sgr", b""))
        self._add_definitions(_definitions(description, entry, with_sgr=with_sgr))
        for string in _ignored_strings(description, entry):
            self._add_ignored(string.translate(self._traits.mask))
        if entry.strings.get("initc", b"").startswith(_LINUX_PALETTE):
            self._add_listed("ignore", _LINUX_PALETTE + b"%c" * 7)
        for byte in self._traits.glyphs:
            is_free = self._table.lookup(bytes([byte])) == (None, False)
            if byte < 32 and byte not in b"\0\a\b\t\n\r\x0e\x0f\x1b" and is_free:
                self._table.add(bytes([byte]), Action("graphic", (byte,)))
        if not self._traits.ecma:
            self._add_foreign_csi()
        return self._tables

    def _add_foreign_csi(self) -> None:
        """Discard the CSI sequences that modern programs send to any terminal."""
        if self._table.lookup(CSI) == (None, False):
            self._table.add(CSI, Action(FOREIGN_CSI))
        else:
            for code in _PASTE_MODES:
                self._table.add(code, Action("ignore"))

    def _add_listed(self, name: str, source: bytes) -> None:
        """Add a string of the description's [emulation] table."""
        if name == "ansi_off":
            self._tables.ecma.add(source, Action(name))
        elif name == "ignore":
            start, skips, end = source.translate(self._traits.mask).partition(b"%s")
            action = Action(SKIP, tuple(end)) if skips else Action(name)
            if start:
                self._table.add(codes.with_wildcards(start) if b"%c" in start else start, action)
        else:
            parameters = EMULATION[name].parameters
            self._add(_Definition(Action(name), Template(source, parameters), parameters))

    def _add_definitions(self, found: list[_Definition]) -> None:
        # The [emulation] table comes from a manual, so its reading of an attribute code is kept.
        if not self._traits.ecma:
            known = self._checker.is_understood
            found = [each for each in found if not (each.action.name in PEN and known(each.sample))]
        settled = set()
        for definition in found:
            key = definition.sample, definition.parameters
            if key not in settled and not self._checker.is_implemented(definition):
                self._add(definition)
            settled.add(key)

    def _add(self, definition: _Definition) -> None:
        def expand(*values: int) -> bytes:
            return definition.template.expand(*values).translate(self._traits.mask)

        if definition.parameters:
            takes_a_byte = definition.action.name.endswith(("colour", "background", "repeat"))
            count = max(self._count, 256) if takes_a_byte else self._count
            pattern = codes.invert_template(expand, definition.parameters, count)
            self._table.add(pattern, definition.action)
        elif expand():
            self._table.add(expand(), definition.action)

    def _add_ignored(self, string: bytes) -> None:
        """Ignore each unknown part of a string separately, so that known parts still act."""
        if self._checker.is_understood(string):
            return
        piece = b""
        for part in _PIECE.findall(string):
            piece += part
            if part and self._checker.is_unfinished(piece):
                continue
            is_text = b" " <= piece[:1] <= b"~" and piece[:1] not in self._traits.lead_ins
            if piece.strip(b"\x1b") and not is_text and not self._checker.is_understood(piece):
                self._table.add(piece, Action("ignore"))
            piece = b""


class _TableChecker:
    """Runs strings on a scratch terminal, to see what the tables do with them so far."""

    def __init__(self, traits: Traits, size: Size, tables: CodeTables, entry: Listing) -> None:
        self._traits, self._tables = traits, tables
        self._size = min(size[0], _LARGEST_TRIAL[0]), min(size[1], _LARGEST_TRIAL[1])
        if traits.modern:  # Its size is the window's, which may be too small for the samples.
            self._size = _LARGEST_TRIAL
        self.trusts_sgr = traits.ecma and self._has_usual_sgr(entry.strings)

    def _has_usual_sgr(self, strings: Mapping[str, bytes]) -> bool:
        """Whether ECMA-48's reading of the entry's SGR strings is roughly what they mean."""

        def pen_after(code: bytes) -> int:
            return self._read(DELAY.sub(b"", code), "").state.main.pen & ~HIDDEN

        sgr_starts_graphics = _SGR_SEQUENCE.search(strings.get("smacs", b""))
        if self._traits.attribute_cells or (sgr_starts_graphics and not self._traits.fonts):
            return False
        standout = strings.get("smso", b"")
        if _SGR_SEQUENCE.search(standout) and not pen_after(standout) & ~Style.ITALIC:
            return False
        with suppress(CrtError):
            if "sgr" in strings and not pen_after(Template(strings["sgr"], 9).expand(1, 1, 1)):
                return False
        return not rendition(pen_after(strings.get("sgr0", b""))).attributes

    def is_understood(self, code: bytes) -> bool:
        """Whether a string is only whole codes. Any well-formed ECMA-48 sequence counts as one."""
        parser = self._read(code, "")
        unknown = parser.state.unknown_count and not self._traits.ecma
        return not (unknown or parser.is_in_a_code or self._prints(code))

    def is_unfinished(self, code: bytes) -> bool:
        return self._read(code, "").is_in_a_code

    def _prints(self, code: bytes) -> bool:
        parser = CodeParser(TerminalState(Screen(*self._size), self._traits), self._tables)
        parser.feed(code)
        return bool("".join(parser.state.main.frame.lines()).strip())

    def is_implemented(self, definition: _Definition) -> bool:
        """Whether the tables already give this string its effect."""
        name = definition.action.name
        if name == SKIP:
            return self.is_understood(definition.sample + b"text" + bytes(definition.action.values))
        if name == "ignore" or self._is_selected_by_ecma(definition):
            return self.is_understood(definition.sample)
        is_graphics = name in ("graphics_on", "graphics_off")
        if (self.trusts_sgr and is_graphics) or (self._traits.ecma and name == "save_cursor"):
            return self._has_usual_form(definition)
        if name == "select":
            return False  # It must have one result from any pen, which one trial cannot show.
        if name == "clear" and self._traits.ecma and self._traits.attribute_cells:
            # TerminalState.clear must be the one to run: a clear directly after the end of
            # attributes shows that the program is ncurses, which leaves no room for that ending.
            return False
        samples = _REPEAT_SAMPLES if name == "repeat" else _SAMPLES[definition.parameters]
        return all(self._has_effect(definition, values) for values in samples)

    def _is_selected_by_ecma(self, definition: _Definition) -> bool:
        """Whether it is an attribute set by SGR. Standout varies, so SGR's meaning is kept."""
        name = definition.action.name
        is_rendition = name in PEN and not name.startswith("graphics")
        return self.trusts_sgr and is_rendition and bool(_SGR_SEQUENCE.search(definition.sample))

    def _has_usual_form(self, definition: _Definition) -> bool:
        """Judge by the string's form, as the effect is private to the EcmaInterpreter."""
        usual = rb"\x1b[()*+].|[\x0e\x0f]|\x1b[no7]|(\x1b\[|\x9b)(s|[0-9;]*1[012]m)"
        return self.is_understood(definition.sample) and bool(re.search(usual, definition.sample))

    def _has_effect(self, definition: _Definition, values: tuple[int, ...]) -> bool:
        name, code = definition.action.name, definition.template.expand(*values)
        if name == "restore_cursor" and self._traits.ecma and code in (b"\x1b8", b"\x1b[u"):
            return True
        parser, wanted = self._read(code, name), self._prepared(name)
        if name == "repeat_last":
            wanted.print("x")
        ACTIONS[name](wanted, *values, *definition.action.values)
        if parser.is_in_a_code or (parser.state.unknown_count and not self._traits.ecma):
            return False
        return _observe(parser.state, name) == _observe(wanted, name)

    def _read(self, code: bytes, name: str) -> CodeParser:
        parser = CodeParser(self._prepared(name), self._tables)
        parser.feed(b"x" + code if name == "repeat_last" else code)
        return parser

    def _prepared(self, name: str) -> TerminalState:
        """A terminal in a state that this action would visibly change."""
        screen = Screen(*self._size)
        state = TerminalState(screen, self._traits)
        screen.frame = _filled(*self._size).copy()
        screen.move_to(2, 3)
        state.save_cursor()
        row = screen.rows if "scroll_up" in name else 0 if "scroll_down" in name else 5
        screen.move_to(row, 0 if name.startswith(_AT_THE_MARGIN) else 13)
        screen.inserting = name == "insert_off"
        screen.graphics = name == "graphics_off"
        screen.frame.cursor_hidden = name == "show_cursor"
        screen.auto_wrap = name != "wrap_on"
        if name in _ENDINGS or (name in PEN and name.endswith("_off")):
            screen.pen = Style.HIGHLIGHT | Style.UNDERLINE | Style.DIM
        if name == "own_colours":
            screen.pen = Style.RED
        return state


def _observe(state: TerminalState, name: str) -> dict[str, object]:
    """All that an action of this name may have changed, for comparing two terminals."""
    screen = state.main
    if name == "save_cursor":
        screen.move_to(0, 0)
        state.restore_cursor()
    # ncurses takes the cursor to be lost after these.
    cursor = (0, 0) if name in ("region", "scroll_up_by", "scroll_down_by") else screen.cursor
    return {
        "rows": [screen.frame.row(row) for row in range(screen.rows)],
        "cursor": (cursor, screen.frame.cursor_hidden),
        "modes": (screen.top, screen.bottom, screen.tabs, screen.inserting, screen.auto_wrap),
        "pen": (rendition(screen.pen), screen.graphics, state.text_to_insert),
        "bell": screen.frame.bell,
    }


@lru_cache(8)
def _filled(rows: int, columns: int) -> Frame:
    """A screen on which any shift of rows or cells shows."""
    frame = Frame(rows, columns)
    for row in range(rows):
        frame.set_row(row, styled(tuple(chr(33 + (7 * row + n) % 89) for n in range(columns)), 0))
    return frame
