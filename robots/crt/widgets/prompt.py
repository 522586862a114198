"""Drawing a line of text in which every key that is named can be clicked."""

import re

from ..draw.frame import Frame
from ..draw.style import Style

_NAMES = {"return": "enter", "esc": "escape", "space": " ", "any key": " "}
_NAMED_KEY = re.compile(
    r"""
    \[ (\S) [^]]* \]                # a button, by its first character: [Yes] [q back] [<]
    | \( (\D | space) \)            # a key in parentheses
    | (?<![^\s(/]) (?:Press\ )?
      ( Return | Esc | Space | Backspace | Ctrl-C | any\ key | \d(?==)
      | [b-z?+] )                   # a letter alone; a capital may be a player's name
      (?![^\s:=,;./)])
      (?: =\w+ | \ to\ [a-z ]+ | :?\ (?:for\ )?[a-z]{3,} )?  # what it does
    """,
    re.VERBOSE,
)


def put_prompt(frame: Frame, row: int, column: int, text: str, style: int = Style.PLAIN) -> None:
    """Put text such as "Sure? (y/n)" or "Press Return; q leaves", with a button for each key."""
    frame.put(row, column, text, style)
    add_buttons(frame, row, column, text)


def add_buttons(frame: Frame, row: int, column: int, text: str) -> None:
    """Record the buttons of a prompt that the caller draws itself."""
    for named in _NAMED_KEY.finditer(text):
        name = "".join(named.groups("")).lower()
        frame.add_button(row, column + named.start(), len(named[0]), _NAMES.get(name, name))
