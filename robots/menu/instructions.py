"""The help text that all games share. Each line is a paragraph, wrapped to the screen."""

from ..ui.game import AnyGame
from ..ui.key_layout import QWERTY, KeyLayout

_UNDO = "{}         take a move back\n"
_NO_SHIFT = "digits    need no Shift\n"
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


def game_help(game: AnyGame, *, hints: bool, keys: KeyLayout = QWERTY) -> str:
    lines = game.help.format_map(keys._asdict()).splitlines(keepends=True)
    lines += [_NO_SHIFT] if keys.unshifted else []
    return "".join(line for line in lines if hints or not line.startswith(_HINT_KEY))


def instructions(
    game: AnyGame,
    with_undo: bool,
    *,
    saving: bool = True,
    hints: bool = True,
    keys: KeyLayout = QWERTY,
) -> str:
    if saving:
        common = _COMMON.format(menu="this game is kept", leaving=" and keeps the game")
    else:
        common = _COMMON.format(menu="this game is not saved", leaving="")
    undo = _UNDO.format(keys.undo) if with_undo else ""
    return f"{game.title}\n\n{game_help(game, hints=hints, keys=keys)}{undo}{common}"
