"""What the board games' computer opponents share.

An opponent is given the shortest route, and waits as long as a person might take to find it.
"""

from typing import NamedTuple

from ...engine.rules import Dice
from ...engine.spelling import Plain, spell


class Skill(NamedTuple):
    """How quickly and how accurately a computer opponent of one level plays."""

    glance: float  # seconds before it sees anything
    per_move: float  # seconds for each move of the route
    deepest: int  # the longest Ricochet route that it can find
    slips: float  # how often it miscounts by one


SKILLS = {
    "easy": Skill(12, 7, 6, 0.2),
    "medium": Skill(6, 4, 9, 0.08),
    "hard": Skill(3, 2, 99, 0),
}


def plan_call(level: str, seat: int, puzzle: Plain, length: int) -> tuple[float, int]:
    """After how many seconds a computer calls out, and the number of moves that it calls.

    The dice are seeded from the puzzle, so the game's own random streams are not used up.
    """
    skill, dice = SKILLS[level], Dice(seat, spell(puzzle))
    seconds = (skill.glance + skill.per_move * length) * (0.7 + 0.6 * dice.fraction())
    return seconds, length - (length > 1 and dice.fraction() < skill.slips)
