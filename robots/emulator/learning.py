"""A description and its terminfo entry -> codebooks.

A string becomes a code only if the codes so far do not already do what it claims. So `home` and
`erase_below` together need no code for `clear`, and an ANSI terminal has codes only where it
departs from ECMA-48.
"""

import re

from ..crt.describe.description import Description
from ..crt.describe.emulation import EMULATION
from ..crt.describe.params import Template
from ..crt.describe.terminfo import Listing
from ..crt.draw.frame import Size
from .actions import PEN
from .claims import Claim, claims, idle_strings
from .codebook import Action, Codebook
from .model import Model
from .patterns import inverse, with_wildcards
from .probing import Probe
from .reader import CSI, SKIP, STRAY, Books

_USUAL = {b"\r": "carriage_return", b"\n": "scroll_up", b"\b": "left", b"\t": "tab", b"\a": "bell"}
_TEXT = (*range(32, 127), *range(129, 256))
_ANSWERS = ("identity", "cursor_report")
_FEWEST_VALUES = 128  # so that any byte is taken as a parameter, in range or not
_PIECE = re.compile(rb"\x1b?[^\x1b]*")
# The Linux console's palette strings begin as ECMA-48's commands do, but have no terminator.
_LINUX_PALETTE = b"\x1b]P"
# Readline sends these around every line that it reads, whatever the terminal.
_PASTE_MODES = (CSI + b"?2004h", CSI + b"?2004l")


def learn(description: Description, entry: Listing, model: Model, size: Size) -> Books:
    return _Learner(model, size, entry).learn(description, entry)


class _Learner:
    def __init__(self, model: Model, size: Size, entry: Listing) -> None:
        self._model = model
        self._count = max(*size, _FEWEST_VALUES) + 1
        own = None if model.ecma else Codebook(size, _TEXT)
        self._books = Books(own, Codebook(size, range(256)))
        self._book = own or self._books.ecma
        self._probe = Probe(model, size, self._books, entry)

    def learn(self, description: Description, entry: Listing) -> Books:
        if not self._model.ecma:
            for code, name in _USUAL.items():
                self._book.add(code, Action(name))
        for name, sources in description.emulation.items():
            for source in sources if name not in _ANSWERS else ():
                self._add_listed(name, source)
        with_sgr = not (self._probe.trusts_sgr and b"m" in entry.strings.get("sgr", b""))
        self._add_claims(claims(description, entry, with_sgr=with_sgr))
        for string in idle_strings(description, entry):
            self._add_idle(string.translate(self._model.mask))
        if entry.strings.get("initc", b"").startswith(_LINUX_PALETTE):
            self._add_listed("ignore", _LINUX_PALETTE + b"%c" * 7)
        for byte in self._model.glyphs:
            is_free = self._book.step(bytes([byte])) == (None, False)
            if byte < 32 and byte not in b"\0\a\b\t\n\r\x0e\x0f\x1b" and is_free:
                self._book.add(bytes([byte]), Action("graphic", (byte,)))
        if not self._model.ecma:
            self._add_strays()
        return self._books

    def _add_strays(self) -> None:
        """Modern programs send ECMA-48 without asking, and its parameters would show as text."""
        if self._book.step(CSI) == (None, False):
            self._book.add(CSI, Action(STRAY))
        else:
            for code in _PASTE_MODES:
                self._book.add(code, Action("ignore"))

    def _add_listed(self, name: str, source: bytes) -> None:
        """A string of the description's [emulation] table."""
        if name == "ansi_off":
            self._books.ecma.add(source, Action(name))
        elif name == "ignore":
            start, skips, end = source.translate(self._model.mask).partition(b"%s")
            action = Action(SKIP, tuple(end)) if skips else Action(name)
            if start:
                self._book.add(with_wildcards(start) if b"%c" in start else start, action)
        else:
            parameters = EMULATION[name].parameters
            self._add(Claim(Action(name), Template(source, parameters), parameters))

    def _add_claims(self, found: list[Claim]) -> None:
        # A manual knows better than terminfo how an attribute looks.
        found = [
            claim
            for claim in found
            if claim.action.name not in PEN
            or self._model.ecma
            or not self._probe.is_understood(claim.sample)
        ]
        settled = set()
        for claim in found:
            key = claim.sample, claim.parameters
            if key not in settled and not self._probe.holds(claim):
                self._add(claim)
            settled.add(key)

    def _add(self, claim: Claim) -> None:
        def expand(*values: int) -> bytes:
            return claim.template.expand(*values).translate(self._model.mask)

        if claim.parameters:
            takes_a_byte = claim.action.name.endswith(("colour", "background", "repeat"))
            count = max(self._count, 256) if takes_a_byte else self._count
            self._book.add(inverse(expand, claim.parameters, count), claim.action)
        elif expand():
            self._book.add(expand(), claim.action)

    def _add_idle(self, string: bytes) -> None:
        """Each unknown piece is a code of its own, so that the known ones keep their effect."""
        if self._probe.is_understood(string):
            return
        piece = b""
        for part in _PIECE.findall(string):
            piece += part
            if part and self._probe.is_unfinished(piece):
                continue
            is_text = b" " <= piece[:1] <= b"~" and piece[:1] not in self._model.lead_ins
            if piece.strip(b"\x1b") and not is_text and not self._probe.is_understood(piece):
                self._book.add(piece, Action("ignore"))
            piece = b""
