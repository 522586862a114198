"""WCAG's contrast of a frame's text, in xterm's colours as pyte lists them."""

from pyte.graphics import FG_BG_256

from robots.crt import Style
from robots.crt.draw.style import Rgb, rendition

# A window's text and ground.
WINDOWS = {"black": ("e5e5e5", "000000"), "white": ("000000", "ffffff")}
# Blocks and lines are shapes, not text.
SHAPES = range(0x2500, 0x25A0)


def luminance(colour):
    parts = [part / 255 for part in bytes.fromhex(colour)]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(style, window):
    attributes, *colours = rendition(style)
    if attributes & Style.BOLD and colours[0] in range(8):
        colours[0] += 8  # xterm draws bold text in the bright form of a basic colour.
    text, ground = (
        own
        if colour is None
        else bytes(colour).hex()
        if isinstance(colour, Rgb)
        else FG_BG_256[colour]
        for colour, own in zip(colours, WINDOWS[window], strict=True)
    )
    lit = luminance(text) * (0.45 if attributes & Style.DIM else 1)
    low, high = sorted((lit, luminance(ground)))
    return (high + 0.05) / (low + 0.05)


def faint_text(frame):
    """Each character whose contrast is under 4.5 in some window."""
    cells = {frame.cell(r, c) for r in range(frame.rows) for c in range(frame.columns)}
    return [
        (cell.text, rendition(cell.style), window)
        for cell in cells
        if cell.text.strip() and ord(cell.text[0]) not in SHAPES
        for window in WINDOWS
        if contrast(cell.style, window) < 4.5
    ]
