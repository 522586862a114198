"""Each game's instructions. A line is a paragraph; they are wrapped to the screen."""

from collections.abc import Mapping
from typing import Any

from ..games.catalog import TITLES
from ..games.chase.variants import VARIANTS, Variant

_KEYPAD = """
  7 8 9   y u i   or use the
  4 5 6   h j k   arrows; 5, j
  1 2 3   b n m   stand still
"""
_RUN_AND_WAIT = """\
x         then a direction: run while that is safe
w         wait until the end
"""
_HEAPS = (
    "After each of your moves, every robot steps towards you. Robots that collide leave a "
    "heap (*), which kills other robots and blocks you. Destroy them all to go on."
)
_TELEPORT = "t         teleport at random; the robots then move\n"
_COMMON = """\
o         other games; this one is kept
?         these instructions
Ctrl-R    redraw the screen
q         quit; Ctrl-C leaves at once and keeps the game
"""
_GAMES = {
    "cpm": f"""\
You ($) are shut in with robots (%) and mines (*). After each of your moves, every robot steps \
towards you. Lure them onto mines or into each other to win the round. If you touch a robot or \
a mine, the game is over.
{_KEYPAD}
space     before your first move, relocate; later, stand still
r         redraw
{_RUN_AND_WAIT}""",
    "unix": f"You are $ and the robots are %. {_HEAPS}\n{_KEYPAD}\n{_TELEPORT}{_RUN_AND_WAIT}",
    "cyleth": f"""\
It is 2199. The Cyleth (%), robots under the superintelligence Skyweb, have turned on humanity, \
and you ($) are among the last alive. {_HEAPS}
{_KEYPAD}
{_TELEPORT}\
f         fast teleport; the robots do not move
s         sonic screwdriver; destroys the robots next to you
mouse     click a button, or the field to step that way
{_RUN_AND_WAIT}""",
    "minefield": """\
Four robots (%) hunt you ($) across a minefield (*). They move on a clock, which starts with \
your first move. They merge when they meet and die on mines, which stay. Kill them all to win. \
You cannot move diagonally, but they can.

    8       u     or use the
  4 5 6   h j k   arrows; 5, j
    2       n     stand still

p         pause
""",
    "bsd": f"""\
You are @ and the robots are +. {_HEAPS} A fatal step is refused.

  y k u   or use the arrows;
  h . l   . and space stand
  b j n   still

capital   run while safe (so does x, then a direction)
>         stand while safe
digits    repeat the next move
{_TELEPORT}\
w         wait until the end, for an extra point a robot
""",
    "micro": """\
The robot, shown as [W6], moves along a row or column to a cell of the same colour or number. \
Find a route to the target, *G1*. In the expert game it must visit a third cell, <R2>.

When you have one, press your buzzer key and announce its length. Then show it in time, in \
exactly that many moves. Right wins a chip; wrong costs you one. Five chips win the game. Alone, \
you score by how near you come to the shortest route.

w6        type a cell, or click it, to move there
p         pass; p and Return gives up a route
Return    hurry a computer along
z         take a move back (alone)
a         advice: the length, then the first move
""",
    "ricochet": """\
Robots (R G B Y, and the clear C) slide until a wall or a robot stops them. Bring the robot of \
the target's colour to the target (*). Any robot may move, each slide counts, and the target's \
robot must turn on its way.

To bid, press your buzzer key, a number and Return. The first bid starts the timer. The lowest \
bid is then shown, and wins a chip. Alone, you score by how near you come to the shortest route.

r g b y   choose a robot, or click it
arrows    slide it; so do 8 4 6 2, or a click in line with it
z         take a move back
p         pass, or give up
Return    run the timer out, or hurry a computer
a         advice: the length, the robots, the first move
""",
}
REPLAY = """\
Replay

space     pause, and go on
right .   one move forward
left ,    one move back
+ -       faster, slower
home end  first move, last move
q         leave
"""


def _gnome(variant: Variant) -> str:
    text = f"You are $ and the robots are %. {_HEAPS}"
    if variant.fast_per_level:
        text += " Fast robots (&) take two steps."
    if variant.pushing:
        text += " You can push a heap, and crush a robot with it for double points."
    text += f"\n{_KEYPAD}\n{_TELEPORT}"
    if variant.safe_teleports:
        kills = "kill" if variant.wait_kills_for_one == 1 else "two kills"
        text += f"s         safe teleport; each {kills} while waiting earns one\n"
    return text + _RUN_AND_WAIT


def instructions(game: str, options: Mapping[str, Any]) -> str:
    text = f"{TITLES[game]}\n\n{_GAMES.get(game) or _gnome(VARIANTS[game])}"
    if game in VARIANTS:
        text += "a         advice from the computer\n"
    if options.get("practice"):
        text += "z         take a move back\n"
    return text + _COMMON
