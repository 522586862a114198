"""What the test checks: which of a description's claims have a mark."""

from robots.crt import Description
from robots.crt.describe.capabilities import ATTRIBUTES, PAIRS

from .builder import PatternBuilder

# For each motion, where the cursor starts, as a distance from the bracket that it must reach.
MOTIONS = {
    "down": (-1, 0), "down_by": (-2, 0), "up": (1, 0), "up_by": (2, 0), "to_row": (1, 0),
    "left": (0, 1), "left_by": (0, 2), "right": (0, -1), "right_by": (0, -2), "to_column": (0, 1),
}  # fmt: skip
# How many rows down each of these moves what is on the screen.
SHIFTS = {
    "region": -1, "scroll_down": 1, "scroll_up": -1, "scroll_down_by": 2, "scroll_up_by": -2,
    "insert_line": 1, "delete_line": -1, "insert_lines": 2, "delete_lines": -2,
}  # fmt: skip
EDITS = (
    "erase_line", "erase_characters", "insert_character", "insert_characters",
    "delete_character", "delete_characters",
)  # fmt: skip
# The marks whose label says what to look or listen for, with that label.
WORDS = {
    "lower_case": "small", "bell": "BEEP", "hide_cursor": "NO CURSOR",
    **{name: name.upper() for name in ATTRIBUTES},
    "colour": "RED", "background": "ON RED", "direct_colour": "RGB RED",
    "direct_background": "ON RGB RED", "plain": "PLAIN", "graphics_on": "LINE",
}  # fmt: skip
# Insert mode is last, since it would spoil each later mark if it did not end.
_ORDER = ("home", *SHIFTS, "carriage_return", *MOTIONS, "erase_below", *EDITS, *WORDS, "insert_on")


def companions(capability: str) -> list[str]:
    """The capabilities without which this one is not used, such as the one that turns it off."""
    partners = [name for pair in PAIRS if capability in pair for name in pair if name != capability]
    return [*partners, "plain"] if capability in ATTRIBUTES else partners


def optional_marks(description: Description) -> list[str]:
    """The marks that not every description has, in the order in which they stand."""
    claims = set(description.output) | ({"lower_case"} if description.lower_case else set())
    if description.attribute_cells or claims.isdisjoint(ATTRIBUTES):
        claims -= {*ATTRIBUTES, "plain"}  # Attributes that take up cells are never used.
    if b"q" not in description.graphics[::2]:
        claims.discard("graphics_on")  # There is no line to draw.
    return [name for name in _ORDER if name in claims]


def provable(description: Description) -> set[str]:
    """The capabilities that the pattern tries, with a mark or by being drawn after them."""
    marked = optional_marks(description)
    return {"address", "clear", "cancel", "init", "reset"}.union(marked, *map(companions, marked))


def letters(pattern: PatternBuilder) -> PatternBuilder:
    """Detection's sample: letters that stand in a line on a clear screen if the codes fit."""
    pattern.write(pattern.controls.cancel()).clear()
    for number, letter in enumerate(b"ABCDE"):
        pattern.at(2, 2 + 2 * number, bytes([letter]))
    return pattern.write(b"\r\n")
