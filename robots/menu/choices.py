"""The options that the user has chosen for each game, and the file that remembers them."""

import re

from ..engine.rules import SetupError
from ..ui.scene import SMALLEST_SCREEN, Size

WINDOW = "window"  # the value of the option `size` with which the field fills the screen
_LARGEST_SIDE = 1000


def parse_size(text: str) -> Size | None:
    """The screen that a value of `size` names, or None for WINDOW. Raises SetupError."""
    if text.lower() == WINDOW:
        return None
    sides = re.fullmatch(r"\s*(\d{1,4})\s*[xX\u00d7]\s*(\d{1,4})\s*", text)
    if not sides:
        raise SetupError(f"--size must be ROWSxCOLUMNS, as in 24x80, or {WINDOW}; not {text[:40]}")
    rows, columns = int(sides[1]), int(sides[2])
    least_rows, least_columns = SMALLEST_SCREEN
    if not (least_rows <= rows <= _LARGEST_SIDE and least_columns <= columns <= _LARGEST_SIDE):
        raise SetupError(
            f"--size must have {least_rows} to {_LARGEST_SIDE} rows, and then "
            f"{least_columns} to {_LARGEST_SIDE} columns, as in 24x80; not {rows}x{columns}"
        )
    return rows, columns
