"""The text form of a Ricochet board, which is both printed and read.

A cell is two characters and its east side: a robot's letter or a star, then `_` for a wall
below or `.` for none, then `|` for a wall or a space.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...engine.rules import SetupError
from .board import ANY, CENTRE, COLOURS, SIDE, Board, Move, Robots, Target, Wall, cell_name

LETTERS = "".join(colour[0].upper() for colour in COLOURS)
MARGIN = 3  # the row's number and the west edge
CELL_WIDTH = 3
TARGET_COLOURS = (*COLOURS[:4], ANY)
_WAYS = {"N": "up", "S": "down", "W": "left", "E": "right"}  # as the arrow keys are called
_ROW = re.compile(r"\d*\s*[|!](.{40,}[|!])")
_PLACE = re.compile(r"\b([a-z])\s?(\d+)\b")


class Diagram(NamedTuple):
    """What the text form of a Ricochet board holds: the board, the robots and a current target."""

    board: Board
    robots: Robots
    target: Target | None


def grid(board: Board, robots: Robots, target: Target | None) -> list[str]:
    pieces = {cell: LETTERS[robot] for robot, cell in enumerate(robots)}
    if target:
        pieces.setdefault(target.cell, "*")
    lines = [
        " " * MARGIN + "  ".join(chr(65 + column) for column in range(SIDE)),
        " " * MARGIN + "_" * (SIDE * CELL_WIDTH - 1),
    ]
    for row in range(SIDE):
        line = f"{row + 1:2}|"
        for cell in range(row * SIDE, (row + 1) * SIDE):
            floor = board.is_walled(cell, "S")
            if cell in CENTRE:
                line += "##|" if board.is_walled(cell, "E") else "###"
                continue
            line += pieces.get(cell, "_" if floor else " ") + ("_" if floor else ".")
            line += "|" if board.is_walled(cell, "E") else "_" if row == SIDE - 1 else " "
        lines.append(line)
    return lines


def format_diagram(diagram: Diagram) -> str:
    board, _, target = diagram
    lines = grid(*diagram)
    if target:
        lines.append(f"Target: {target.colour} at {cell_name(target.cell)}")
    for colour in TARGET_COLOURS:
        if names := [cell_name(each.cell) for each in board.targets if each.colour == colour]:
            lines.append(f"{colour.capitalize()} targets: {' '.join(names)}")
    return "\n".join(lines)


def format_moves(moves: Sequence[Move]) -> str:
    """Moves as in `red up right, blue down`."""
    text, last = "", None
    for robot, direction in moves:
        way = _WAYS[direction]
        text += f" {way}" if robot == last else f", {COLOURS[robot]} {way}"
        last = robot
    return text.removeprefix(", ")


def parse_diagram(text: str, needs_target: bool = True) -> Diagram:
    """Read a board's text form. Raises SetupError."""
    walls: list[Wall] = []
    pieces: dict[str, int] = {}
    targets: set[Target] = set()
    current: tuple[str, list[int]] | None = None
    rows = 0
    for number, line in enumerate(text.expandtabs().split("\n"), 1):
        try:
            if row := _ROW.fullmatch(line.strip()):
                _read_row(row[1].upper().replace("!", "|"), rows, walls, pieces)
                rows += 1
            elif line.count("|") > 1:
                raise SetupError(
                    "a row is its number, then 16 cells of 3 characters between | and |"
                )
            elif named := re.match(r"\s*(\w+)\s+targets?\s*:(.*)", line.lower()):
                targets |= {Target(_colour(named[1]), cell) for cell in parse_places(named[2])}
            elif named := re.match(r"\s*target\s*:\s*([a-z]*)(.*)", line.lower()):
                current = _colour(named[1]), parse_places(named[2])
        except SetupError as error:
            raise SetupError(f"line {number}: {error}") from None
    if rows != SIDE:
        raise SetupError(
            f"found {rows} rows, not {SIDE}; for the form, see: cpm-robots solve ricochet --seed 1"
        )
    for colour, letter in zip(COLOURS[:4], LETTERS, strict=False):
        if letter not in pieces:
            raise SetupError(f"the {colour} robot is missing; put {letter} in its cell")
    has_target = needs_target or current or "*" in pieces
    target = _current_target(current, pieces.get("*"), targets) if has_target else None
    robots = tuple(pieces[letter] for letter in LETTERS if letter in pieces)
    return Diagram(Board(walls, targets | ({target} if target else set())), robots, target)


def _read_row(row: str, index: int, walls: list[Wall], pieces: dict[str, int]) -> None:
    if index >= SIDE:
        raise SetupError(f"a board has only {SIDE} rows")
    if len(row) != SIDE * CELL_WIDTH:
        raise SetupError(f"row {index + 1} has {len(row)} characters after its first |, not 48")
    for column in range(SIDE):
        cell = index * SIDE + column
        at = column * CELL_WIDTH
        inside, side = row[at : at + 2], row[at + 2]
        allowed = " ._#" if cell in CENTRE else f" ._*{LETTERS}"
        wrong = [c for c in inside if c not in allowed] + [c for c in side if c not in " _|#"]
        if wrong:
            raise SetupError(
                f"{wrong[0]!r} does not belong in {cell_name(cell)}, or is out of line"
            )
        if "_" in inside:
            walls.append((cell, "S"))
        if side == "|":
            walls.append((cell, "E"))
        for piece in (char for char in inside if char in LETTERS + "*"):
            if piece in pieces or ("*" not in inside and cell in pieces.values()):
                other = cell_name(pieces.get(piece, cell))
                raise SetupError(f"{piece} at {cell_name(cell)} clashes with the one at {other}")
            pieces[piece] = cell


def _colour(word: str) -> str:
    if word not in TARGET_COLOURS:
        raise SetupError(f"a target is {', '.join(TARGET_COLOURS)}, not {word[:20]!r}")
    return word


def parse_places(text: str) -> list[int]:
    """The cells in a text such as `b2 l4`. Raises SetupError."""
    if rest := re.sub(r"\bat\b|[\s,;.]", "", _PLACE.sub("", text)):
        raise SetupError(f"{rest[:20]!r} is no cell; cells are A1 to P16")
    cells = []
    for letter, number in _PLACE.findall(text):
        row, column = int(number[:9]) - 1, ord(letter) - 97
        if not 0 <= row < SIDE or column >= SIDE or row * SIDE + column in CENTRE:
            raise SetupError(f"{letter.upper()}{number[:9]} is off the board or in its centre")
        cells.append(row * SIDE + column)
    return cells


def _current_target(
    named: tuple[str, list[int]] | None, star: int | None, listed: set[Target]
) -> Target | None:
    """The target to be solved, from the "Target:" line, the star on the board, or both."""
    if named is None:
        starred = next((target for target in listed if target.cell == star), None)
        if starred is None and (star is not None or not listed):
            raise SetupError("the target is not named; add a line such as 'Target: red at C3'")
        return starred
    cells = {*named[1], star} - {None}
    if len(cells) != 1:
        raise SetupError("give the target one place: a * on the board, 'at C3', or both alike")
    return Target(named[0], named[1][0] if star is None else star)
