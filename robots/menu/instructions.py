"""The help text that all games share. Each line is a paragraph, wrapped to the screen."""

from ..ui.game import AnyGame

_UNDO = "z         take a move back\n"
_COMMON = """\
o         the menu; this game is kept
?         these instructions
Ctrl-R    redraw the screen
q         quit; Ctrl-C leaves at once and keeps the game
"""
REPLAY = """\
Replay

space     pause, and go on; so does a click
right .   one move forward
left ,    one move back
+ -       faster, slower
home end  first move, last move
q         leave
"""


def instructions(game: AnyGame, with_undo: bool) -> str:
    return f"{game.title}\n\n{game.help}{_UNDO if with_undo else ''}{_COMMON}"
