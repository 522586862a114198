"""How a terminal behaves, apart from its codes, as its description and terminfo entry say."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..describe.capabilities import OUTPUT, SEVEN_BITS
from ..describe.description import Description
from ..describe.params import DELAY, Template
from ..describe.terminfo import Listing, system_listing
from ..draw.frame import Size
from ..errors import CrtError
from .encoding import PC_GLYPHS, glyphs_by_byte

_NO_ENTRY = Listing("", {}, {})
_CP437_LINE = 0xC4  # the horizontal line of a PC's character set
_ITALIC = b"\x1b[3m"
# These codes of an [emulation] table become traits, so that they count inside any SGR sequence.
SGR_TRAITS = {("highlight", _ITALIC), ("graphics_on", b"\x1b[11m"), ("graphics_on", b"\x1b[12m")}


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The facts about an emulated terminal that no code changes."""

    ecma: bool  # whether ECMA-48 is its language
    modern: bool  # it has an alternate screen, and answers as an emulator does
    bbs: bool  # it is a BBS terminal program; see bbs.py
    character_set: str
    glyphs: Mapping[int, str]  # the line-drawing set, by byte
    graphics_set: str  # the name by which ECMA-48 designates that set
    text_set: str  # the set that its set-up strings choose for text; "0" on a Data General
    shifts_to_graphics: bool  # SO selects the line-drawing set without a designation
    fonts: bool  # SGR 11 or 12 selects it
    italic_highlights: bool  # SGR 3 is standout, as in GNU Screen
    colour: bool
    erases_in_colour: bool
    has_132_columns: bool
    vt420_editing: bool  # side margins, protected text, and the editing of columns and rectangles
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


def matching_entry(description: Description) -> Listing:
    """The system's terminfo entry of this name, or an empty entry if it must not be used.

    It is taken to be another terminal's, unless over half of the strings that both have are equal.
    """
    if not description.use_terminfo:
        return _NO_ENTRY
    try:
        entry = system_listing(description.name) or _NO_ENTRY
    except CrtError:
        return _NO_ENTRY
    equal = [
        DELAY.sub(b"", source) == DELAY.sub(b"", entry.strings[OUTPUT[name].terminfo])
        for name, source in description.output.items()
        if OUTPUT[name].terminfo in entry.strings and name not in ("init", "reset")
    ]
    return entry if 2 * sum(equal) > len(equal) else _NO_ENTRY


def traits_of(description: Description, entry: Listing, size: Size) -> Traits:
    output, strings, emulation = description.output, entry.strings, description.emulation
    ecma = description.ansi
    glyphs = glyphs_by_byte(strings.get("acsc", b"")) | glyphs_by_byte(description.glyphs)
    glyphs |= glyphs_by_byte(description.graphics)
    if description.bbs and description.character_set == "cp437":
        glyphs = PC_GLYPHS
    start = strings.get("smacs") or output.get("graphics_on")
    start = start or b"".join(emulation.get("graphics_on", ()))
    set_up = strings.get("enacs", b"") if strings else output.get("init", b"")
    designation = re.search(rb"\x1b[()]([0-@C-~])", start + set_up + strings.get("is2", b""))
    text_sets = re.findall(rb"\x1b\(([0-~])", strings.get("is2", b""))
    identity = strings.get("u8", b"") if b"%" not in strings.get("u8", b"") and ecma else b""
    reports = emulation.get("cursor_report")
    has_bce = "bce" in entry.numbers if strings else description.emulator
    is_dec = re.match(r"vt[1-5]\d\d", description.name)  # terminfo has no flag for 132 columns
    is_vt420_or_later = bool(re.match(r"vt[45]\d\d", description.name))
    entry_toggles = any(strings.get(f"sm{m}", 0) == strings.get(f"rm{m}") for m in ("so", "ir"))
    return Traits(
        ecma=ecma,
        modern=ecma and description.emulator,
        bbs=ecma and description.bbs,
        character_set=description.character_set or _character_set(description, entry, glyphs, size),
        glyphs=glyphs,
        graphics_set=designation[1].decode() if designation else "0",
        text_set=text_sets[-1].decode() if text_sets else "B",
        shifts_to_graphics=b"\x0e" in start and b"\x1b)" not in start + set_up,
        fonts=bool(re.search(rb"[\[;\x9b]1[12]m", start)),
        italic_highlights=_ITALIC in emulation.get("highlight", ()),
        colour="colour" in output or "colors" in entry.numbers,
        has_132_columns=description.has_132_columns or bool(strings and is_dec),
        vt420_editing=ecma and not description.bbs and (description.emulator or is_vt420_or_later),
        erases_in_colour=(has_bce or description.bbs) and description.erases_in_colour,
        auto_wrap=description.auto_wrap,
        # Programs do not expect the last column to scroll a terminal that is said not to wrap.
        delayed_wrap=description.delayed_wrap or (ecma and not description.auto_wrap),
        lower_case=description.lower_case,
        attribute_cells=description.attribute_cells,
        toggles=entry_toggles or "toggle_highlight" in emulation,
        lead_ins=description.unprintable,
        identity=emulation["identity"][0] if emulation.get("identity") else identity,
        cursor_report=Template(reports[0], 2) if reports else None,
    )


def _character_set(
    description: Description, entry: Listing, glyphs: Mapping[int, str], size: Size
) -> str:
    """Infer the character set: ASCII, unless it is an emulator or its codes need bit 7."""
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
