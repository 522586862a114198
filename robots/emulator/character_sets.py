"""ISO 2022's four character sets, G0 to G3, and the shifts between them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..crt.draw.glyphs import LINE_DRAWING

ASCII, GRAPHICS = "B", "0"
_BRITISH = {ord("#"): "£"}
_SPECIAL_GRAPHICS = {ord("_"): " "} | {
    ord(letter): glyph for letter, glyph in LINE_DRAWING.items() if letter >= "`"
}


@dataclass
class CharacterSets:
    own_glyphs: Mapping[int, str]  # where the terminal's line drawing is not DEC's
    names: tuple[str, ...] = (ASCII,) * 4
    shift: int = 0  # the set in use
    single_shift: int = 0  # the set of the next character only

    def __post_init__(self) -> None:
        graphics = {**_SPECIAL_GRAPHICS, **self.own_glyphs}
        self._tables = {"A": _BRITISH, GRAPHICS: graphics, "2": graphics}

    def copy(self) -> "CharacterSets":
        return replace(self, single_shift=0)

    def translate(self, text: str, other_font: bool) -> str:
        """What this text shows as. The other font holds only the terminal's own glyphs."""
        if self.single_shift:
            table, self.single_shift = self._tables.get(self.names[self.single_shift], {}), 0
            return text[0].translate(table) + self.translate(text[1:], other_font)
        in_use = self.own_glyphs if other_font else self._tables.get(self.names[self.shift])
        return text.translate(in_use) if in_use else text
