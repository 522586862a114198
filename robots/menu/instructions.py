"""The help text that all games share. Each line is a paragraph, wrapped to the screen."""

from ..ui.game import AnyGame

_UNDO = "z         take a move back\n"
_COMMON = """\
o         the menu; {menu}
?         these instructions
Ctrl-R    redraw the screen
q         quit; Ctrl-C leaves at once{leaving}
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


def instructions(game: AnyGame, with_undo: bool, *, saving: bool = True) -> str:
    if saving:
        common = _COMMON.format(menu="this game is kept", leaving=" and keeps the game")
    else:
        common = _COMMON.format(menu="this game is not saved", leaving="")
    return f"{game.title}\n\n{game.help}{_UNDO if with_undo else ''}{common}"
