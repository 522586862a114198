"""Drawing the marks. Each comes out as [X] only if its capability works."""

from robots.crt.describe.capabilities import ATTRIBUTES, OUTPUT

from .builder import PatternBuilder
from .checks import MOTIONS, SHIFTS

_RED = {1: (1,), 3: (255, 0, 0)}  # the arguments for red, by the number of parameters


def shift(pattern: PatternBuilder, name: str) -> None:
    """Move the upper part of the screen by SHIFTS[name]."""
    rows = pattern.description.rows
    if name == "region":
        bottom = max(rows - 3, 2)
        fill = bytes(pattern.controls.get("scroll_up").count(0))  # Its code has its own mark.
        pattern.send("region", 0, bottom).at(bottom, 0, b"\n" + fill)
        pattern.write(pattern.controls.whole_region(rows))
    else:
        pattern.at(rows - 1 if name.startswith("scroll_up") else 0, 0).send(name, abs(SHIFTS[name]))


def draw_mark(pattern: PatternBuilder, name: str, row: int, column: int, label: bytes) -> None:
    """Draw a mark that moves no other row. It may erase what is to its right."""
    controls, count = pattern.controls, 1 + OUTPUT[name].parameters if name in OUTPUT else 0
    if name in MOTIONS:
        down, across = MOTIONS[name]
        distance = {"to_row": row, "to_column": column + 2}.get(name, abs(down + across))
        pattern.at(row, column, b"[X#").at(row + down, column + 2 + across)
        pattern.send(name, distance).write(b"]")
    elif name in ("home", "carriage_return"):
        origin = (2, 0) if name == "home" else (row, 1)
        pattern.at(row, 0, b"#X]").at(*origin).send(name).write(b"[")
    elif name == "erase_line":
        pattern.at(row, column, b"[X]####").at(row, column + 3).send(name)
        # A code that also erases the rows below would take the mark with it.
        pattern.at(row - 1, pattern.description.columns - 1).send(name)
    elif name == "erase_characters":
        pattern.at(row, column, b"[X##").at(row, column + 2).send(name, 2).write(b"]")
    elif name == "insert_on":
        pattern.at(row, column + 1, b"] ").at(row, column + 1, controls.inserted(("X",)))
        pattern.at(row, column, b"[")  # This would push the rest right if inserting had not ended.
    elif name.startswith("insert"):
        start = column + 2 - count
        pattern.at(row, start, b"]").at(row, start).send(name, count).at(row, column, b"[X")
    elif name.startswith("delete"):
        pattern.at(row, column, b"[" + b"#" * count + b"X]").at(row, column + 1).send(name, count)
    elif name in ATTRIBUTES:
        # If the codes take up cells, they push the bracket under the label.
        on, off = controls.get(name, *_RED.get(count - 1, ())), controls.get("plain")
        pattern.at(row, column, b"[" + on + b"X" + off + b"]")
        number, word = label.split(b" ", 1)
        label = number + b" " + on + word + off
    elif name == "graphics_on":
        pairs = pattern.description.graphics
        line = pairs[1::2][pairs[::2].index(b"q") :][:1] * 3
        label += controls.get(name) + line + controls.get("graphics_off")
        pattern.at(row, column, b"[X]")
    else:
        sent = controls.get(name) if name in ("bell", "hide_cursor", "plain") else b""
        pattern.at(row, column, b"[X" + sent + b"]")
    pattern.at(row, column + 4, label)
