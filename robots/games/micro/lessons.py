"""The lessons of Micro Robots."""

from functools import partial

from ...ui.lesson import Lesson
from .board import lay_tiles
from .rules import MicroRulesV1, MicroState
from .text import format_board


def _task(start: str, target: str, rules: MicroRulesV1) -> MicroState:
    return rules.start()._replace(start=start, target=target, route=(start,), rerolled="")


def lessons() -> list[Lesson]:
    board = format_board(lay_tiles("A", [(tile, 0) for tile in range(4)]))
    return [
        Lesson(
            "The same colour",
            "The robot leaps along a row or column to a cell of its colour. Type w3, for white 3.",
            "A leap may be of any length, over any cells.",
            board,
            partial(_task, "W5", "W3"),
        ),
        Lesson(
            "The same number",
            "It also leaps to a cell of the same number. Type the target's letter and number.",
            "Either the colour or the number must be the same.",
            board,
            partial(_task, "P6", "Y6"),
        ),
        Lesson(
            "Leap after leap",
            "Leap by colour first, and then by number. Type each cell in turn; z takes one back.",
            "That is the whole game. In Solo, the fewer your leaps, the more you score.",
            board,
            partial(_task, "R3", "G5"),
        ),
    ]
