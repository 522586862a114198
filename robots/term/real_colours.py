"""Finding out the real screen's colours, for a program that asks the emulator for them."""

import math
import os
import re

from ..crt.draw.palette import rgb_of
from ..crt.draw.style import Rgb
from ..crt.emulator.bezel import Bezel
from ..crt.emulator.colours import BACKGROUND, FOREGROUND, parse_colour, usual_colour
from ..crt.endpoint import Endpoint
from ..crt.links.host import system

_ANSWER_SECONDS = 1.0
_KEPT_SECONDS = 10.0  # A window's theme can change during a session.
_DEFAULTS_QUERY = b"\x1b]10;?\x1b\\\x1b]11;?\x1b\\"
_THEMED = range(16)  # Themes leave the rest of the palette alone.
_PALETTE_QUERY = b"".join(b"\x1b]4;%d;?\x1b\\" % number for number in _THEMED)
# Windows answer in order and all answer this, so its answer shows that no colour is still to come.
_IDENTITY_QUERY = b"\x1b[c"
_IDENTITY = re.compile(rb"\x1b\[\?[0-9;]*c")
_COLOUR = re.compile(rb"\x1b\](10|11|4;\d{1,3});([ -~]*)(?:\a|\x1b\\)")
_SLOTS = {b"10": FOREGROUND, b"11": BACKGROUND, **{b"4;%d" % n: n for n in _THEMED}}


class RealColours:
    """The colours that the user sees: the phosphor's, a window's own, or else the usual ones.

    A window is sent one of two fixed queries, and only once a program has asked. A terminal on a
    line is never sent one.
    """

    def __init__(self, display: Endpoint, bezel: Bezel) -> None:
        self._display, self._bezel = display, bezel
        self._typed = b""
        description = display.description
        is_window = display.link.line is None and description.emulator and not description.bbs
        self._may_ask = is_window and description.ansi
        self._known = _from_environment() if is_window else {}
        self._answered_at = {_DEFAULTS_QUERY: -math.inf, _PALETTE_QUERY: -math.inf}

    def colour(self, slot: int) -> Rgb:
        if slot in _THEMED:
            self._ask(_PALETTE_QUERY)
        elif slot in (FOREGROUND, BACKGROUND):
            plain = self._bezel.plain
            if (tint := plain.foreground if slot == FOREGROUND else plain.background) is not None:
                return rgb_of(tint)
            self._ask(_DEFAULTS_QUERY)
        return self._known.get(slot) or usual_colour(slot)

    def take_typed(self) -> bytes:
        """The bytes that were typed while an answer was awaited."""
        typed, self._typed = self._typed, b""
        return typed

    def _ask(self, query: bytes) -> None:
        """Wait for the answer here, so that the program gets its answers in the order it asked."""
        if not self._may_ask or system.clock() < self._answered_at[query] + _KEPT_SECONDS:
            return
        display, heard = self._display, b""
        display.write(query + _IDENTITY_QUERY)
        deadline = system.clock() + _ANSWER_SECONDS
        while not _IDENTITY.search(heard) and (left := deadline - system.clock()) > 0:
            display.send()
            heard += display.link.receive(left, display.is_held_back)
        for label, text in _COLOUR.findall(heard):
            if label in _SLOTS and (colour := parse_colour(text.decode())):
                self._known[_SLOTS[label]] = colour
        self._may_ask = bool(_IDENTITY.search(heard))  # A silent window is waited for only once.
        self._answered_at[query] = system.clock()
        self._typed += _IDENTITY.sub(b"", _COLOUR.sub(b"", heard))


def _from_environment() -> dict[int, Rgb]:
    """The default colours that some windows put in COLORFGBG, as numbers in the palette."""
    numbers = re.fullmatch(r"(\d\d?);(?:\w+;)?(\d\d?)", os.environ.get("COLORFGBG", ""))
    if not numbers:
        return {}
    return {FOREGROUND: rgb_of(int(numbers[1])), BACKGROUND: rgb_of(int(numbers[2]))}
