"""pyte and the VT100 model as judges of bytes that should draw a frame."""

import pyte
from pyte.graphics import FG_BG_256

from robots.crt import Frame, Style
from robots.crt.draw.style import GRAPHIC, Rgb, rendition
from tests.support import vt100 as model

NAMES = "black", "red", "green", "brown", "blue", "magenta", "cyan", "white"
_ON_A_VT100 = {
    model.BOLD: Style.BOLD,
    model.UNDERLINE: Style.UNDERLINE,
    model.BLINK: Style.BLINK,
    model.REVERSE: Style.HIGHLIGHT,
}
_SEEN_ON_A_BLANK = {model.UNDERLINE, model.REVERSE}


class CorrectedPyteScreen(pyte.Screen):
    """pyte's screen, with two of its faults corrected and a count of the bells."""

    bells = 0

    def bell(self):
        self.bells += 1

    def delete_lines(self, count=None):
        # pyte leaves a row in place if the one that should replace it was never written.
        for row in range(self.lines):
            self.buffer[row]
        super().delete_lines(count)

    def insert_characters(self, count=None):
        # pyte keeps a cell beyond the margin, which a later deletion would bring back.
        super().insert_characters(count)
        self.buffer[self.cursor.y].pop(self.columns, None)


def colour_name(colour):
    if colour is None:
        return "default"
    if isinstance(colour, Rgb):
        return bytes(colour).hex()
    if colour < 16:
        return "bright" * (colour > 7) + NAMES[colour % 8]
    return FG_BG_256[colour]


class Judge:
    """A pyte screen that is fed a planner's bytes and then compared with the wanted frame."""

    def __init__(self, rows, columns, utf8=True):
        self.screen = CorrectedPyteScreen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self._stream.use_utf8 = utf8

    def feed(self, data):
        self._stream.feed(data.replace(b"\0", b""))

    def check(self, frame, colour):
        assert self.screen.display == frame.lines()
        assert self.screen.cursor.hidden == frame.cursor_hidden
        if not frame.cursor_hidden:
            assert (self.screen.cursor.y, self.screen.cursor.x) == frame.cursor
        for row in range(frame.rows):
            for column in range(frame.columns):
                self._check_style(self.screen.buffer[row][column], frame.cell(row, column), colour)

    @staticmethod
    def _check_style(cell, wanted, colour):
        attributes, foreground, background = rendition(wanted.style)
        assert cell.reverse == bool(attributes & Style.HIGHLIGHT)
        assert cell.underscore == bool(attributes & Style.UNDERLINE)
        assert cell.bg == colour_name(background)
        if cell.data != " " or cell.reverse:
            assert (cell.fg, cell.bold, cell.blink) == (
                colour_name(foreground if colour else None),
                bool(attributes & Style.BOLD),
                bool(attributes & Style.BLINK),
            )


def check_vt100(vt100, frame):
    """The model shows the frame's text, attributes and cursor, and is blank around it."""
    whole = Frame(model.ROWS, model.COLUMNS)
    whole.paste(0, 0, frame)
    lines = [
        "".join(model.LINE_DRAWING[cell] if style & GRAPHIC else cell for cell, style in cells)
        for cells in (zip(*whole.row(row), strict=True) for row in range(model.ROWS))
    ]
    assert vt100.lines() == lines, "\n".join([*vt100.lines(), "is not", *lines])
    assert frame.cursor_hidden or (vt100.row, vt100.column) == frame.cursor
    for row, cells in enumerate(vt100.cells):
        for column, (cell, style) in enumerate(zip(cells, whole.row(row).styles, strict=True)):
            if style or cell.attributes:
                attributes = rendition(style)[0]
                wanted = {number for number, bit in _ON_A_VT100.items() if attributes & bit}
                wrong = wanted ^ cell.attributes
                assert not (wrong & _SEEN_ON_A_BLANK if cell.text == " " else wrong), (row, column)


class VT100Judge:
    """A pair of VT100 models, with WRAPAROUND on and off, which must both show the wanted frame."""

    def __init__(self):
        self.both = model.VT100(wraparound=True), model.VT100(wraparound=False)

    def feed(self, data):
        for vt100 in self.both:
            vt100.feed(data)

    def reset(self):
        for vt100 in self.both:
            vt100.reset()

    def lines(self):
        """A row on which the two differ is replaced by words that say so."""
        on, off = (vt100.lines() for vt100 in self.both)
        differ = "(this row depends on WRAPAROUND)"
        return [one if one == other else differ for one, other in zip(on, off, strict=True)]

    def check(self, frame):
        for vt100 in self.both:
            check_vt100(vt100, frame)
            assert (vt100.checkerboards, vt100.cut_short) == (0, 0)
        assert [vt100.wraparound for vt100 in self.both] == [True, False]
