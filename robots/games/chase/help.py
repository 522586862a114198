"""The chase games' instructions. A line is a paragraph, and braces name a `KeyLayout` field."""

from .variants import Variant

_KEYPAD = """
  7 8 9   {steps[0]} {steps[1]} {steps[2]}   or use the
  4 5 6   {steps[3]} {steps[4]} {steps[5]}   arrows; 5, {steps[4]}
  1 2 3   {steps[6]} {steps[7]} {steps[8]}   stand still
"""
_RUN = "x         then a direction: run while that is safe\n"
_RUN_AND_WAIT = _RUN + "w         wait until a robot is next to you\n"
_RUN_AND_RISKY_WAIT = _RUN + "w         wait until the end, even if it is fatal\n"
_HEAPS = (
    "After each of your moves, every robot steps towards you. Robots that collide leave a "
    "heap (*), which kills other robots and blocks you. Destroy them all to go on."
)
_TELEPORT = "t         teleport at random; the robots then move\n"
ADVICE = """\
mouse     step that way
a         a hint, marked o
"""

_CPM_KEYS = f"""\
{_KEYPAD}
space     before your first move, relocate; later, stand still
r         redraw
{_RUN_AND_WAIT}"""
CPM = f"""\
You ($) are shut in with robots (%) and mines (*). After each of your moves, every robot steps \
towards you: straight, unless it is near your diagonal. Lure them onto mines or into each other \
to win. Touch either, and you die.
{_CPM_KEYS}"""
EARLIER_CPM = f"""\
This saved game keeps the earlier rules. After each of your ($) moves, every robot (%) steps \
towards you, diagonally if it can. Lure them onto mines (*) or into each other to win the round. \
If you touch a robot or a mine, the game is over.
{_CPM_KEYS}"""
UNIX = f"You are $ and the robots are %. {_HEAPS}\n{_KEYPAD}\n{_TELEPORT}{_RUN_AND_WAIT}"
CYLETH = f"""\
It is 2199. The Cyleth (%), robots under the superintelligence Skyweb, have turned on humanity, \
and you ($) are among the last alive. {_HEAPS}
{_KEYPAD}
{_TELEPORT}\
f         fast teleport; the robots do not move
s         sonic screwdriver; destroys the robots next to you
{_RUN_AND_WAIT}"""
MINEFIELD = """\
Four robots (%) hunt you ($) across a minefield (*). They move on a clock, which starts with \
your first move. They merge when they meet and die on mines, which stay. Kill them all to win. \
You cannot move diagonally, but they can.

    8       {steps[1]}     or use the
  4 5 6   {steps[3]} {steps[4]} {steps[5]}   arrows; 5, {steps[4]}
    2       {steps[7]}     stand still

p         pause
"""
BSD = f"""\
You are @ and the robots are +. {_HEAPS} A fatal step is refused.

  {{vi_steps[0]}} k u   or use the arrows;
  h . l   . and space stand
  b j n   still

capital   run while safe (so does x, then a direction)
>         stand while safe
digits    repeat the next move
{_TELEPORT}\
w         wait until the end, even if it is fatal, for an extra point a robot
"""


def gnome_help(variant: Variant) -> str:
    text = f"You are $ and the robots are %. {_HEAPS}"
    if variant.fast_per_level:
        text += " Fast robots (&) take two steps."
    if variant.pushing:
        text += " You can push a heap, and crush a robot with it for double points."
    text += f"\n{_KEYPAD}\n{_TELEPORT}"
    if variant.safe_teleports:
        kills = "kill" if variant.wait_kills_for_one == 1 else "two kills"
        text += f"s         safe teleport; each {kills} while waiting earns one\n"
    return text + (_RUN_AND_RISKY_WAIT if variant.rewards_waiting else _RUN_AND_WAIT)
