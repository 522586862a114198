"""What sets one terminal apart, other than its codes: from its description, and from terminfo."""

import codecs
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..crt.describe.capabilities import OUTPUT, SEVEN_BITS
from ..crt.describe.description import Description
from ..crt.describe.params import DELAY, Template
from ..crt.describe.terminfo import Listing, system_listing
from ..crt.draw.frame import Size
from ..crt.draw.glyphs import LINE_DRAWING
from ..crt.errors import CrtError

_NO_ENTRY = Listing("", {}, {})
_CP437_LINE = 0xC4


@dataclass(frozen=True, kw_only=True)
class Model:
    ecma: bool  # whether ECMA-48 is its language
    modern: bool  # it has an alternate screen, and answers as an emulator does
    character_set: str
    glyphs: Mapping[int, str]  # the line-drawing set, by byte
    graphics_set: str  # the name by which ECMA-48 designates that set
    text_set: str  # and the one that its set-up leaves for text, which is "0" on a Data General
    shifts_to_graphics: bool  # SO selects that set without a designation
    fonts: bool  # SGR 11 or 12 selects it
    colour: bool
    erases_in_colour: bool
    auto_wrap: bool
    delayed_wrap: bool
    lower_case: bool
    attribute_cells: int
    toggles: bool  # one code both starts and ends standout, or inserting
    lead_ins: bytes  # printable characters that only begin codes
    identity: bytes
    cursor_report: Template | None

    @property
    def mask(self) -> bytes | None:
        """For `bytes.translate`: it clears the top bit, where the terminal ignores that."""
        return SEVEN_BITS if self.character_set == "ascii" else None

    def decoder(self) -> Callable[[bytes], str]:
        if self.character_set == "utf-8":
            return codecs.getincrementaldecoder("utf-8")("replace").decode
        upper = bytes(range(128, 256)).decode(self.character_set, "replace")
        table = dict(enumerate(upper, 128)) | {128: "\0"}  # ncurses sends NUL with the top bit.
        table |= {byte: glyph for byte, glyph in self.glyphs.items() if byte >= 128}
        return lambda data: data.decode("latin-1").translate(table)


def agreeing_entry(description: Description) -> Listing:
    """The terminfo entry that programs will use, unless it is for another terminal of this name."""
    try:
        entry = system_listing(description.name) or _NO_ENTRY
    except CrtError:
        return _NO_ENTRY
    votes = [
        DELAY.sub(b"", source) == DELAY.sub(b"", entry.strings[OUTPUT[name].terminfo])
        for name, source in description.output.items()
        if OUTPUT[name].terminfo in entry.strings and name not in ("init", "reset")
    ]
    return entry if 2 * sum(votes) > len(votes) else _NO_ENTRY


def model_of(description: Description, entry: Listing, size: Size) -> Model:
    output, strings, emulation = description.output, entry.strings, description.emulation
    ecma = description.ansi
    glyphs = _glyphs(strings.get("acsc", b"")) | _glyphs(description.graphics)
    start = strings.get("smacs") or output.get("graphics_on", b"")
    set_up = strings.get("enacs", b"") if strings else output.get("init", b"")
    designation = re.search(rb"\x1b[()]([0-@C-~])", start + set_up + strings.get("is2", b""))
    text_sets = re.findall(rb"\x1b\(([0-~])", strings.get("is2", b""))
    identity = strings.get("u8", b"") if b"%" not in strings.get("u8", b"") and ecma else b""
    reports = emulation.get("cursor_report")
    return Model(
        ecma=ecma,
        modern=ecma and description.emulator,
        character_set=description.character_set or _character_set(description, entry, glyphs, size),
        glyphs=glyphs,
        graphics_set=designation[1].decode() if designation else "0",
        text_set=text_sets[-1].decode() if text_sets else "B",
        shifts_to_graphics=b"\x0e" in start and b"\x1b)" not in start + set_up,
        fonts=bool(re.search(rb"[\[;\x9b]1[12]m", start)),
        colour="colour" in output or "colors" in entry.numbers,
        erases_in_colour="bce" in entry.numbers if strings else description.emulator,
        auto_wrap=description.auto_wrap,
        # Programs do not expect the last column to scroll a terminal that is said not to wrap.
        delayed_wrap=description.delayed_wrap or (ecma and not description.auto_wrap),
        lower_case=description.lower_case,
        attribute_cells=description.attribute_cells,
        toggles=any(
            strings.get(f"sm{mode}", 0) == strings.get(f"rm{mode}") for mode in ("so", "ir")
        ),
        lead_ins=description.unprintable,
        identity=emulation["identity"][0] if emulation.get("identity") else identity,
        cursor_report=Template(reports[0], 2) if reports else None,
    )


def _glyphs(pairs: bytes) -> dict[int, str]:
    """Where one byte stands in for several glyphs, it is the first of them in LINE_DRAWING."""
    own = dict(zip(pairs[::2].decode("latin-1"), pairs[1::2], strict=False))
    return {own[name]: glyph for name, glyph in reversed(LINE_DRAWING.items()) if name in own}


def _character_set(
    description: Description, entry: Listing, glyphs: Mapping[int, str], size: Size
) -> str:
    """Seven bits, unless the terminal is a program or something of its own needs the eighth."""
    if glyphs.get(_CP437_LINE) == "─":
        return "cp437"
    if max(glyphs, default=0) > 127 or description.output["address"].startswith(b"\x9b"):
        return "latin-1"
    if description.emulator and description.ansi:
        return "utf-8"
    address = description.template("address")
    places = [(row, 0) for row in range(size[0])] + [(0, column) for column in range(1, size[1])]
    masked = {address.expand(*place).translate(SEVEN_BITS) for place in places}
    sent = [text for name, text in entry.strings.items() if not name.startswith(("k", "u"))]
    has_high_bytes = re.search(rb"[\x81-\xff]", b"".join([*sent, *description.output.values()]))
    return "latin-1" if has_high_bytes or len(masked) < len(places) else "ascii"
