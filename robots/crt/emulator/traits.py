"""How a terminal behaves, apart from its codes, as its description and terminfo entry say."""

import re
from collections.abc import Mapping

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


class Traits:
    """The facts about an emulated terminal that no code changes."""

    def __init__(self, description: Description, entry: Listing, size: Size) -> None:
        output, strings, emulation = description.output, entry.strings, description.emulation
        self.ecma = ecma = description.ansi  # whether ECMA-48 is its language
        self.modern = ecma and description.emulator  # It has an alternate screen and more answers.
        self.bbs = ecma and description.bbs  # It is a BBS terminal program; see bbs.py.

        glyphs = glyphs_by_byte(strings.get("acsc", b"")) | glyphs_by_byte(description.glyphs)
        glyphs |= glyphs_by_byte(description.graphics)
        if description.bbs and description.character_set == "cp437":
            glyphs = PC_GLYPHS
        self.glyphs = glyphs  # the line-drawing set, by byte
        self.character_set = _character_set(description, entry, glyphs, size)
        self.has_pixels = "block_graphics" in description.quirks  # as a Kaypro '84 has
        # For `bytes.translate`: it clears the top bit, where the terminal ignores that.
        self.mask = SEVEN_BITS if self.character_set == "ascii" and not self.has_pixels else None

        start = strings.get("smacs") or output.get("graphics_on")
        start = start or b"".join(emulation.get("graphics_on", ()))
        set_up = strings.get("enacs", b"") if strings else output.get("init", b"")
        designation = re.search(rb"\x1b[()]([0-@C-~])", start + set_up + strings.get("is2", b""))
        # The name by which ECMA-48 designates the line-drawing set.
        self.graphics_set = designation[1].decode() if designation else "0"
        # Whether SO selects that set without a designation, and whether SGR 11 or 12 selects it.
        self.shifts_to_graphics = b"\x0e" in start and b"\x1b)" not in start + set_up
        self.fonts = bool(re.search(rb"[\[;\x9b]1[12]m", start))
        # The set that its set-up strings choose for text; "0" on a Data General.
        text_sets = re.findall(rb"\x1b\(([0-~])", strings.get("is2", b""))
        self.text_set = text_sets[-1].decode() if text_sets else "B"

        self.italic_highlights = _ITALIC in emulation.get("highlight", ())  # as in GNU Screen
        self.colour = "colour" in output or "colors" in entry.numbers
        has_bce = "bce" in entry.numbers if strings else description.emulator
        self.erases_in_colour = (has_bce or description.bbs) and description.erases_in_colour
        self.attribute_cells = description.attribute_cells
        # Whether one code both starts and ends standout, or inserting.
        toggles = any(strings.get(f"sm{m}", 0) == strings.get(f"rm{m}") for m in ("so", "ir"))
        self.toggles = toggles or "toggle_highlight" in emulation

        is_dec = re.match(r"vt[1-5]\d\d", description.name)  # terminfo has no flag for 132 columns
        self.has_132_columns = description.has_132_columns or bool(strings and is_dec)
        # Side margins, protected text, and the editing of columns and rectangles.
        is_vt420_or_later = bool(re.match(r"vt[45]\d\d", description.name))
        self.vt420_editing = ecma and not self.bbs and (self.modern or is_vt420_or_later)
        self.auto_wrap, self.lower_case = description.auto_wrap, description.lower_case
        # Programs do not expect the last column to scroll a terminal that is said not to wrap.
        self.delayed_wrap = description.delayed_wrap or (ecma and not description.auto_wrap)
        self.lead_ins = description.unprintable  # printable characters that only begin codes
        self.quirks = frozenset(description.quirks)

        identity = strings.get("u8", b"") if b"%" not in strings.get("u8", b"") and ecma else b""
        self.identity = emulation["identity"][0] if emulation.get("identity") else identity
        reports = emulation.get("cursor_report")
        self.cursor_report = Template(reports[0], 2) if reports else None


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


def _character_set(
    description: Description, entry: Listing, glyphs: Mapping[int, str], size: Size
) -> str:
    """The set that is named, or else ASCII, unless it is an emulator or its codes need bit 7."""
    if description.character_set:
        return description.character_set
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
