"""The help text that all games share. Each line is a paragraph, wrapped to the screen."""

from ..ui.game import AnyGame

_UNDO = "z         take a move back\n"
_HINT_KEY = "a  "  # how the line for hints starts in every game's help
_COMMON = """\
o         the menu; {menu}
?         these instructions
Ctrl-R    redraw the screen
q         end the game; Ctrl-C leaves at once{leaving}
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


def game_help(game: AnyGame, *, hints: bool) -> str:
    lines = game.help.splitlines(keepends=True)
    return "".join(line for line in lines if hints or not line.startswith(_HINT_KEY))


def instructions(game: AnyGame, with_undo: bool, *, saving: bool = True, hints: bool = True) -> str:
    if saving:
        common = _COMMON.format(menu="this game is kept", leaving=" and keeps the game")
    else:
        common = _COMMON.format(menu="this game is not saved", leaving="")
    return f"{game.title}\n\n{game_help(game, hints=hints)}{_UNDO if with_undo else ''}{common}"
