"""Fitting a frame to a terminal: each glyph and style becomes the best that it has."""

from functools import lru_cache
from operator import or_

from .. import glyphs
from ..describe.description import Description
from . import palette
from .frame import Frame
from .row import RIGHT_HALF, Row, blanks
from .style import GRAPHIC, SHOWS_ON_BLANK, Colour, Rendition, Rgb, Style, rendition

# Each attribute's capability, the most visible first.
ATTRIBUTE_BITS = {
    "highlight": Style.HIGHLIGHT, "underline": Style.UNDERLINE, "bold": Style.BOLD,
    "dim": Style.DIM, "blink": Style.BLINK, "italic": Style.ITALIC, "strike": Style.STRIKE,
}  # fmt: skip
_SUBSTITUTES = {Style.UNDERLINE: Style.HIGHLIGHT, Style.BLINK: Style.BOLD}
_CAPITALS = str.maketrans("`abcdefghijklmnopqrstuvwxyz{|}~", "'ABCDEFGHIJKLMNOPQRSTUVWXYZ(!)-")
_BASIC_COLOURS = 8


class Appearance:
    """Replaces the glyphs and styles in a frame by the nearest that one terminal has."""

    def __init__(
        self, description: Description, *, colour: bool, encoding: str, last_cell: bool
    ) -> None:
        """`last_cell` asks for the bottom-right cell, where writing it cannot scroll."""
        output = description.output if not description.attribute_cells else {}
        self._description = description
        self.utf8 = encoding == "utf-8"
        # The last of code page 437 is a blank, and would be taken for telnet's IAC.
        self._beyond_ascii = set(glyphs.UPPER_CP437[:-1] if encoding == "cp437" else "")
        self.attributes = sum(bit for name, bit in ATTRIBUTE_BITS.items() if name in output)
        self.coloured = colour and "colour" in output
        self.styled = self.coloured or bool(self.attributes)
        self.has_backgrounds = self.coloured and "background" in output
        self._direct = "direct_colour" in output
        self.shows_last_cell = last_cell and description.waits_to_wrap
        pairs = description.graphics.decode("latin-1")
        self._graphics = {
            glyphs.LINE_DRAWING[letter]: char
            for letter, char in zip(pairs[::2], pairs[1::2], strict=True)
            if letter in glyphs.LINE_DRAWING and "graphics_on" in description.output
        }
        drawable = {*self._graphics, *self._beyond_ascii}
        self.has_line_drawing = self.utf8 or set("┌┐└┘├┤┬┴┼─│") <= drawable
        self._alters_ascii = bool(description.unprintable) or not description.lower_case
        self._style = lru_cache(4096)(self._fit_style)
        self._is_showable = lru_cache(4096)(self._style_is_showable)
        self._glyph = lru_cache(4096)(self._fit_glyph)
        self._row = lru_cache(512)(self._fit_row)

    def showable(self, frame: Frame) -> Frame:
        """The frame as this terminal can show it."""
        shown = frame.copy()
        for number in range(frame.rows):
            shown.set_row(number, self._row(frame.row(number)))
        self.spare_last_cell(shown)
        row, column = frame.cursor
        shown.cursor = max(0, min(row, frame.rows - 1)), max(0, min(column, frame.columns - 1))
        shown.cursor_hidden = frame.cursor_hidden and "hide_cursor" in self._description.output
        return shown

    def spare_last_cell(self, frame: Frame) -> None:
        """Writing the bottom-right cell scrolls many terminals."""
        if not self.shows_last_cell:
            frame.put_cells(frame.rows - 1, frame.columns - 1, blanks(1))

    def _fit_row(self, row: Row) -> Row:
        cells, styles = row
        if not all(map(self._is_showable, set(styles))):
            styles = tuple(map(self._style, styles, [cell == " " for cell in cells]))
        if not cells or (not self._alters_ascii and (self.utf8 or "".join(cells).isascii())):
            return Row(cells, styles)
        cells, graphics = zip(*map(self._glyph, cells), strict=True)
        return Row(cells, tuple(map(or_, styles, graphics)))

    def _style_is_showable(self, style: int) -> bool:
        return not style or style == self._style(style, True) == self._style(style, False)

    def _fit_glyph(self, cell: str) -> tuple[str, int]:
        """What to print, and GRAPHIC if that is in the line-drawing set."""
        if cell == RIGHT_HALF:
            return (cell if self.utf8 else " "), 0
        if not cell.isascii():
            if self.utf8:
                return cell, 0
            for char in (cell[0], glyphs.simplest(cell[0])):
                if char in self._beyond_ascii:
                    return char, 0
            if graphic := self._graphics.get(glyphs.simplest(cell[0])):
                return graphic, GRAPHIC
            cell = glyphs.in_ascii(cell[0])
        if not self._description.lower_case:
            cell = cell.translate(_CAPITALS)
        allowed = (c for c in (cell, "-", "?") if ord(c) not in self._description.unprintable)
        return next(allowed, " "), 0

    def _fit_style(self, style: int, on_blank: bool) -> int:
        attributes, front, back = rendition(style)
        if back is not None and not self.has_backgrounds:
            # Dark text on a light background is what reverse video gives.
            text = palette.WHITE if front is None else front
            if palette.brightness(back) > palette.brightness(text):
                attributes, front = attributes ^ Style.HIGHLIGHT, back
            back = None
        wanted = Rendition(attributes, front, back)
        fitted = self._fit_colours(wanted) if self.coloured else Rendition(attributes)
        style = fitted._replace(attributes=self._fit_attributes(fitted.attributes)).style
        return Style.PLAIN if on_blank and not style & SHOWS_ON_BLANK else style

    def _fit_attributes(self, wanted: int) -> int:
        for lacking, other in _SUBSTITUTES.items():
            if wanted & lacking & ~self.attributes:
                wanted |= other
        wanted &= self.attributes
        if self._description.ansi:
            return wanted
        # Outside ECMA-48, one attribute often ends another.
        first = next((bit for bit in ATTRIBUTE_BITS.values() if wanted & bit), Style.PLAIN)
        return first | wanted & Style.BOLD

    def _fit_colours(self, wanted: Rendition) -> Rendition:
        attributes = wanted.attributes
        front, back = self._fit_colour(wanted.foreground), self._fit_colour(wanted.background)
        bold_is_bright = self._description.bbs
        if self._description.colours < 2 * _BASIC_COLOURS:
            if isinstance(back, int):
                back %= _BASIC_COLOURS
            if front == palette.DARK_GREY and back in (None, palette.BLACK) and not bold_is_bright:
                attributes, front = attributes | Style.DIM, None
            elif isinstance(front, int) and front >= _BASIC_COLOURS:
                attributes, front = attributes | Style.BOLD, front - _BASIC_COLOURS
        is_hidden = front == back and not (bold_is_bright and attributes & Style.BOLD)
        if back is not None and is_hidden and wanted.foreground != wanted.background:
            front = palette.BLACK if palette.brightness(back) > 0.5 else palette.WHITE
        return Rendition(attributes, front, back)

    def _fit_colour(self, colour: Colour) -> Colour:
        count = self._description.colours
        if colour is None or (isinstance(colour, int) and colour < count):
            return colour
        direct: Rgb = palette.rgb_of(colour)
        if self._direct:
            return direct
        return palette.nearest_of_256(direct) if count == 256 else palette.nearest_of_16(direct)
