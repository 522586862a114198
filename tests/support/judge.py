"""pyte as the judge of bytes that should draw a frame."""

import pyte
from pyte.graphics import FG_BG_256

from robots.crt import Style
from robots.crt.draw.style import Rgb, rendition

NAMES = "black", "red", "green", "brown", "blue", "magenta", "cyan", "white"


class Screen(pyte.Screen):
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
    def __init__(self, rows, columns, utf8=True):
        self.screen = Screen(columns, rows)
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
