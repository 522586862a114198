"""The lessons of Ricochet Robots. Each board has only the walls that its puzzle needs."""

from functools import partial

from ...ui.lesson import Lesson
from .board import Board, Target, wall_beside
from .rules import RicochetRulesV1, RicochetState
from .text import Diagram, format_diagram, parse_places


def _board(robots: str, red_target: str, **walls: str) -> str:
    """`robots` are in the order of COLOURS. `walls` names the cells walled on each side."""
    target = Target("red", parse_places(red_target)[0])
    built = [wall_beside(cell, side) for side in walls for cell in parse_places(walls[side])]
    return format_diagram(Diagram(Board(built, [target]), tuple(parse_places(robots)), target))


def _dealt(par: int, rules: RicochetRulesV1) -> RicochetState:
    return rules.apply(rules.start(), f"par {par}")


def lessons() -> list[Lesson]:
    return [
        Lesson(
            "Walls stop a robot",
            "A robot slides until it hits a wall. Take R to the star: press Right, Down (or 6, 2).",
            "A robot must always turn a corner on its way to the star.",
            _board("c3 b15 e14 o15", "l12", E="l3", S="l12"),
            partial(_dealt, 2),
        ),
        Lesson(
            "Robots stop a robot",
            "The star has no wall, but B will stop R on it. Slide R with the arrows (or 8 4 6 2).",
            "Another robot is as good as a wall.",
            _board("c13 f15 m4 o15", "l4", N="c4"),
            partial(_dealt, 2),
        ),
        Lesson(
            "Move a helper first",
            "Press g and slide G left, to below the star. Then press r and slide R to the star.",
            "Any robot may move, and each slide counts. In Solo, fewer slides score more.",
            _board("n3 l12 b15 o15", "e11", W="e3 e12"),
            partial(_dealt, 3),
        ),
    ]
