"""What a game's scene may ask for, when the game is not its visitor's own."""

from ...ui.game import AnyGame
from ...ui.pages import Pager
from ...ui.scene import Display
from ..context import Guest
from .lobby import Lobby
from .shared_game import PATIENCE

KEYS_AT_ANY_TIME = ("?", "q", "o", "tab", "ctrl-l")
_AT_A_TABLE = f"""\
At a shared table, the clock runs while you read this. There are no hints, and nobody can be \
hurried. A pass, or the next round, waits for all who are here. Where the game has no clock, you \
have {PATIENCE.thinking:g} seconds to think, {PATIENCE.showing:g} to show a route, and \
{PATIENCE.result:g} for a result.

t         try a route in private; once it arrives, Return calls it
"""
_IN_A_RACE = f"""\
In a race, everyone has the same deals and {PATIENCE.race / 60:g} minutes, which run while you \
read this. The best score wins. There are no hints.

"""
_COMMON = """\
o         the menu; your seat is kept
q         leave for good
If you are cut off, come back and enter the code {}.
"""


def show_instructions(guest: Guest, game: AnyGame) -> None:
    ours = (_IN_A_RACE if game.seats == 1 else _AT_A_TABLE) + _COMMON.format(guest.code)
    session = guest.session
    text = f"{game.title}\n\n{ours}\n{game.help}"
    session.scenes.append(Pager(text, session.close_top, session.display))


class SharedHost:
    def __init__(self, lobby: Lobby, guest: Guest, game: AnyGame) -> None:
        self.display: Display = guest.session.display
        self._lobby, self._guest, self._game = lobby, guest, game

    def show_instructions(self) -> None:
        show_instructions(self._guest, self._game)

    def show_menu(self) -> None:
        self._lobby.stand_up(self._guest)
        self._guest.go_home()

    def save_score(self) -> None:
        """A game between players has no place among the scores."""

    def take_over(self) -> None:
        """It is no demonstration."""

    def finish(self) -> None:
        self.quit()

    def quit(self) -> None:
        self._lobby.stand_up(self._guest, for_good=True)
        self._guest.go_home()
