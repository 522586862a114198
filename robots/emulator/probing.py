"""Whether the codes that are known so far already give a string its claimed effect."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..crt.describe.params import DELAY, Template
from ..crt.describe.terminfo import Listing
from ..crt.draw.frame import Frame, Size
from ..crt.draw.row import Row, styled
from ..crt.draw.style import Style, rendition
from ..crt.errors import CrtError
from .actions import ACTIONS, PEN
from .claims import Claim
from .codebook import Action
from .machine import TerminalState
from .model import Model
from .patterns import Values
from .reader import SKIP, Books, Reader
from .screen import Screen
from .state import Modes, Outbox

_LARGEST = (24, 80)
_SAMPLES: dict[int, list[Values]] = {0: [()], 1: [(2,), (3,), (7,)], 2: [(0, 1), (3, 12), (9, 11)]}
_AT_THE_MARGIN = ("insert_line", "delete_line", "scroll_", "left_wrapping")
_ENDINGS = ("plain", "only_underline")
_SGR = re.compile(rb"(\x1b\[|\x9b)[0-9;:]*m")


class _Outcome(NamedTuple):
    rows: list[Row]
    cursor: tuple[int, int]
    modes: tuple[object, ...]


@lru_cache(8)
def _filled(rows: int, columns: int) -> Frame:
    """A screen on which any shift of rows or cells shows."""
    frame = Frame(rows, columns)
    for row in range(rows):
        frame.set_row(row, styled(tuple(chr(33 + (7 * row + n) % 89) for n in range(columns)), 0))
    return frame


class Probe:
    def __init__(self, model: Model, size: Size, books: Books, entry: Listing) -> None:
        self._model, self._books = model, books
        self._size = min(size[0], _LARGEST[0]), min(size[1], _LARGEST[1])
        self.trusts_sgr = model.ecma and self._has_usual_sgr(entry.strings)

    def _has_usual_sgr(self, strings: Mapping[str, bytes]) -> bool:
        """Whether ECMA-48's reading of the entry's SGR strings is roughly what they mean."""

        def pen_after(code: bytes) -> int:
            return self._read(DELAY.sub(b"", code), "").machine.main.pen

        is_graphic_by_sgr = _SGR.search(strings.get("smacs", b"")) and not self._model.fonts
        if self._model.attribute_cells or is_graphic_by_sgr:
            return False
        standout = strings.get("smso", b"")
        if _SGR.search(standout) and not pen_after(standout):  # italics, say
            return False
        with suppress(CrtError):
            if "sgr" in strings and not pen_after(Template(strings["sgr"], 9).expand(1, 1, 1)):
                return False
        return not rendition(pen_after(strings.get("sgr0", b""))).attributes

    def is_understood(self, code: bytes) -> bool:
        """Whether it is made of whole codes. ECMA-48's have a known shape, so need not be known."""
        reader = self._read(code, "")
        unknown = reader.machine.outbox.unknown_count and not self._model.ecma
        return not (unknown or reader.is_in_a_code or self._prints(code))

    def is_unfinished(self, code: bytes) -> bool:
        return self._read(code, "").is_in_a_code

    def _prints(self, code: bytes) -> bool:
        reader = Reader(
            TerminalState(Screen(*self._size), Modes(), Outbox(), self._model), self._books
        )
        reader.feed(code)
        return bool("".join(reader.machine.main.frame.lines()).strip())

    def holds(self, claim: Claim) -> bool:
        name = claim.action.name
        if name == SKIP:
            return self.is_understood(claim.sample + b"text" + bytes(claim.action.values))
        if name == "ignore" or self._is_selected_by_ecma(claim):
            return self.is_understood(claim.sample)
        is_graphics = name in ("graphics_on", "graphics_off")
        if (self.trusts_sgr and is_graphics) or (self._model.ecma and name == "save_cursor"):
            return self._holds_in_ecma(claim)
        if name == "select":
            return False  # It must give the same from any pen, which one trial cannot show.
        if name == "clear" and self._model.ecma and self._model.attribute_cells:
            return False  # The machine must see it, to know ncurses by.
        samples: list[Values] = (
            [(65, 3), (66, 11)] if name == "repeat" else _SAMPLES[claim.parameters]
        )
        return all(self._has_effect(claim, values) for values in samples)

    def _is_selected_by_ecma(self, claim: Claim) -> bool:
        """Terminals differ in how standout looks, so any rendition is taken as it is."""
        name = claim.action.name
        is_rendition = name in PEN and not name.startswith("graphics")
        return self.trusts_sgr and is_rendition and bool(_SGR.search(claim.sample))

    def _holds_in_ecma(self, claim: Claim) -> bool:
        """The parser keeps these in a state of its own, so they are told by their shape."""
        usual = rb"\x1b[()*+].|[\x0e\x0f]|\x1b[no7]|(\x1b\[|\x9b)(s|[0-9;]*1[012]m)"
        return self.is_understood(claim.sample) and bool(re.search(usual, claim.sample))

    def _has_effect(self, claim: Claim, values: tuple[int, ...]) -> bool:
        name, code = claim.action.name, claim.template.expand(*values)
        if name == "restore_cursor" and self._model.ecma and code in (b"\x1b8", b"\x1b[u"):
            return True
        reader, wanted = self._read(code, name), self._prepared(name)
        action = Action(name, values + claim.action.values)
        if name == "repeat_last":
            wanted.print("x")
        ACTIONS[name](wanted, *action.values)
        if reader.is_in_a_code or (reader.machine.outbox.unknown_count and not self._model.ecma):
            return False
        return _outcome(reader.machine, name) == _outcome(wanted, name)

    def _read(self, code: bytes, name: str) -> Reader:
        reader = Reader(self._prepared(name), self._books)
        reader.feed(b"x" + code if name == "repeat_last" else code)
        return reader

    def _prepared(self, name: str) -> TerminalState:
        """A machine on which this action would show."""
        screen = Screen(*self._size)
        machine = TerminalState(screen, Modes(), Outbox(), self._model)
        screen.frame = _filled(*self._size).copy()
        screen.move_to(2, 3)
        machine.save_cursor()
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
        return machine


def _outcome(machine: TerminalState, name: str) -> _Outcome:
    screen = machine.main
    if name == "save_cursor":
        screen.move_to(0, 0)
        machine.restore_cursor()
    # ncurses takes the cursor to be lost after these.
    cursor = (0, 0) if name in ("region", "scroll_up_by", "scroll_down_by") else screen.cursor
    return _Outcome(
        [screen.frame.row(row) for row in range(screen.rows)],
        cursor,
        (
            (screen.top, screen.bottom, screen.tabs, screen.inserting, screen.auto_wrap),
            (rendition(screen.pen), screen.graphics, machine.text_to_insert),
            (screen.frame.cursor_hidden, screen.frame.bell),
        ),
    )
