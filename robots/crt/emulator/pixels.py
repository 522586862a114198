"""The graphics of the Kaypro '84, in which a cell is a block of 2x4 pixels.

The facts are from its ROM 81-292A (GitHub, ivanizag/izkaypro) and its character generator 81-235
(ivanizag/kaypro-disassembly). A block is a byte of lit pixels. Bit 0 is the top right pixel, bit 1
the top left, and so on down.
"""

from collections.abc import Iterator

from ..draw.row import styled
from ..draw.style import Style
from .screen import Screen

_BRAILLE_DOTS = (0x08, 0x01, 0x10, 0x02, 0x20, 0x04, 0x80, 0x40)  # for each bit of a block
_HALVES = (0b0000, 0b0101, 0b1010, 0b1111)  # in the top or bottom half: none, right, left and both
_QUADRANTS = [top | bottom << 4 for bottom in _HALVES for top in _HALVES]
# Few fonts have Unicode's own 2x4 blocks, so Braille stands in where no older block is exact.
CHARACTERS = {
    block: chr(0x2800 + sum(dot for bit, dot in enumerate(_BRAILLE_DOTS) if block >> bit & 1))
    for block in range(256)
}
CHARACTERS |= zip([*_QUADRANTS, 0xC0, 0xFC], " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█▂▆", strict=True)
_BLOCKS = {char: block for block, char in CHARACTERS.items()}


def as_seen(block: int, style: int) -> int:
    """The pixels that are lit in this style. Blocks are stored so, and never in reverse video."""
    return block ^ 0xFF if style & Style.REVERSE else block


def plot(screen: Screen, y: int, x: int, lit: bool) -> None:
    """Set or clear a pixel, unless it is off the screen or in a cell that holds text."""
    row, column = y // 4, x // 2
    if row >= screen.rows or column >= screen.columns:
        return
    cells, styles = screen.frame.row(row)
    if cells[column] in _BLOCKS:
        block, bit = as_seen(_BLOCKS[cells[column]], styles[column]), 2 << y % 4 * 2 >> x % 2
        char = CHARACTERS[block | bit if lit else block & ~bit]
        screen.put(row, column, styled((char,), styles[column] & ~Style.REVERSE))


def line(y1: int, x1: int, y2: int, x2: int) -> Iterator[tuple[int, int]]:
    """The pixels of a line, as the ROM chooses them. Its slope is a fraction of 16 bits."""
    height, width = abs(y2 - y1) + 1, abs(x2 - x1) + 1
    down, across = (1 if y2 > y1 else -1), (1 if x2 > x1 else -1)
    short, long = sorted((height, width))
    slope = (short << 16) // long if short > 1 else 0
    for step in range(long):
        aside = step * slope >> 16
        rows, columns = (step, aside) if height > width else (aside, step)
        yield y1 + rows * down, x1 + columns * across
