"""The values that tell the chase games' rules apart."""

from collections.abc import Callable
from typing import NamedTuple

_MOST_CPM_ROBOTS = 400


class Supply(NamedTuple):
    """How many of an aid, such as safe teleports, the player starts with and gains each level."""

    at_start: int
    per_level: int


class Variant(NamedTuple):
    """The values that turn the common chase rules into one particular game."""

    size: tuple[int, int] | None = None  # None fills the screen
    shrinks: bool = False  # on a small screen, use as many cells as fit
    largest_screen: tuple[int, int] | None = None  # the most of a screen that the field fills
    pitch: int = 1  # the columns that a cell takes; with 2, it looks square
    # The field's cells on a 24x80 screen. A field with more gets more pieces, in proportion.
    usual_area: int | None = None
    # Level n has base + n * per_level robots, or per_level ** n if they multiply.
    base: int = 0
    per_level: int = 0
    multiplies: bool = False
    # Replaces those: the robots on a level, given its number and the field's rows and columns.
    robot_count: Callable[[int, int, int], int] | None = None
    fast_per_level: int = 0
    most_robots: int | None = None
    mines_per_robot: int = 0
    random_start: bool = False
    straight_steps: bool = False  # a robot steps diagonally only when it is near a diagonal
    heaps: bool = True  # obstacles are heaps, which collisions make; otherwise they are mines
    real_time: bool = False  # robots step on a tick and merge; mines last; no diagonals
    relocation: bool = False  # before the first move, the player may jump to a random cell
    teleport: bool = True
    always_safe: bool = False  # a fatal step is refused, even when there is no other
    wait_bonus: bool = False  # a robot that dies while the player waits earns an extra point
    pushing: bool = False  # the player can push heaps
    fast_teleports: Supply | None = None
    sonic_charges: Supply | None = None
    safe_teleports: Supply | None = None
    wait_kills_for_one: int = 0  # the kills while waiting that earn one safe teleport

    @property
    def rewards_waiting(self) -> bool:
        """Whether a wait earns something. Only then may it be fatal."""
        return self.wait_bonus or self.wait_kills_for_one > 0


def _cpm_robots(level: int, rows: int, columns: int) -> int:
    """The 1984 program's count. Its limit is a twentieth of the screen that has this field."""
    most = min(_MOST_CPM_ROBOTS, (rows + 3) * (2 * columns + 4) // 20)
    robots = 1
    for _ in range(level - 1):
        robots = min(robots + robots // 4 + 2, most)
    return robots


_GNOME_CLASSIC = Variant(size=(30, 45), shrinks=True, per_level=10)
_GNOME_SAFE = _GNOME_CLASSIC._replace(safe_teleports=Supply(0, 0), wait_kills_for_one=1)
_GNOME = _GNOME_SAFE._replace(per_level=8, fast_per_level=2, pushing=True)

VARIANTS = {
    "cpm": Variant(
        largest_screen=(60, 132),
        pitch=2,
        robot_count=_cpm_robots,
        mines_per_robot=4,
        random_start=True,
        straight_steps=True,
        heaps=False,
        relocation=True,
        teleport=False,
    ),
    "unix": Variant(usual_area=21 * 78, per_level=5, multiplies=True),
    "cyleth": Variant(
        usual_area=21 * 57, per_level=5, fast_teleports=Supply(5, 3), sonic_charges=Supply(3, 1)
    ),
    "minefield": Variant(
        size=(13, 13),
        pitch=2,
        base=4,
        mines_per_robot=5,
        random_start=True,
        heaps=False,
        real_time=True,
        teleport=False,
    ),
    "bsd": Variant(
        size=(22, 59),
        per_level=10,
        most_robots=40,
        random_start=True,
        always_safe=True,
        wait_bonus=True,
    ),
    "gnome": _GNOME._replace(safe_teleports=Supply(1, 0)),
    "gnome-classic": _GNOME_CLASSIC,
    "gnome-safe": _GNOME_SAFE,
    "gnome-easy": _GNOME._replace(safe_teleports=Supply(3, 1)),
    "gnome-nightmare": _GNOME._replace(
        per_level=2, fast_per_level=8, safe_teleports=Supply(2, 1), wait_kills_for_one=2
    ),
}
