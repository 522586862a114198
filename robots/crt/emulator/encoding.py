"""Character sets: which characters a terminal shows for the bytes of its text."""

import codecs
from collections.abc import Callable, Mapping

from ..glyphs import LINE_DRAWING, UPPER_CP437, upper_half

ASCII, GRAPHICS = "B", "0"
_BRITISH = {ord("#"): "£"}
_SPECIAL_GRAPHICS = {ord("_"): " "} | {
    ord(letter): glyph for letter, glyph in LINE_DRAWING.items() if letter >= "`"
}
# Code page 437 has a picture for every control. Python's codec gives the controls themselves.
PC_GLYPHS = {
    **dict(enumerate("☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼", 1)),
    **dict(enumerate("⌂" + UPPER_CP437, 127)),
}


def graphic_sets(own_glyphs: Mapping[int, str]) -> dict[str, Mapping[int, str]]:
    """What each set shows in place of ASCII, by the name that designates it."""
    graphics = {**_SPECIAL_GRAPHICS, **own_glyphs}
    return {"A": _BRITISH, GRAPHICS: graphics, "2": graphics}


def glyphs_by_byte(pairs: bytes) -> dict[int, str]:
    """Read pairs as in terminfo's acsc. A byte with several glyphs gets LINE_DRAWING's first."""
    own = dict(zip(pairs[::2].decode("latin-1"), pairs[1::2], strict=False))
    return {own[name]: glyph for name, glyph in reversed(LINE_DRAWING.items()) if name in own}


def text_decoder(character_set: str, glyphs: Mapping[int, str]) -> Callable[[bytes], str]:
    """A function from bytes to text. For UTF-8 it keeps an unfinished character between calls."""
    if character_set == "utf-8":
        return codecs.getincrementaldecoder("utf-8")("replace").decode
    table = dict(enumerate(upper_half(character_set), 128))
    table[128] = "\0"  # ncurses sends NUL with the top bit set.
    first = 127 if character_set == "cp437" else 128
    table |= {byte: glyph for byte, glyph in glyphs.items() if byte >= first}
    return lambda data: data.decode("latin-1").translate(table)
