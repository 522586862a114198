"""Describing a saved game in a few words, for lists."""

import contextlib
import time
from pathlib import Path
from typing import NamedTuple

from ..crt.errors import printable
from ..engine.rules import Setup, SetupError
from ..engine.savefile import StoredFileError
from ..engine.scores import DAILY, PRACTISED
from ..games import catalog
from ..games.tabletop.rules import counted

# Finding the level and score means replaying every move. Above this size that would delay a list.
_LONGEST_BYTES = 128 * 1024
FULL_DATE = "%Y-%m-%d %H:%M"
MENU_DATE = "%b %d %H:%M:%S"  # A menu shows no path, so the seconds must tell like games apart.


class Summary(NamedTuple):
    """What a list shows of a saved game: the game's name, how far it has got, and when."""

    game: str
    progress: str = ""
    date: str = ""  # of the last move

    @property
    def details(self) -> str:
        return f"{self.date:15}  {self.progress}".rstrip()


def summarise(
    path: Path, date_format: str = FULL_DATE, longest_bytes: int = _LONGEST_BYTES
) -> Summary:
    date = ""
    with contextlib.suppress(OSError, OverflowError, ValueError, StoredFileError, SetupError):
        status = path.stat()
        date = time.strftime(date_format, time.localtime(status.st_mtime))
        moments = catalog.replay(path)
        _, match = next(moments)
        game = catalog.find(match.setup.game)
        earlier = [catalog.EARLIER_RULES] if catalog.has_earlier_rules(match) else []
        if status.st_size > longest_bytes:
            return Summary(game.name, ", ".join(["a very long game", *earlier]), date)
        try:
            moves = sum(game.is_players_move(match.setup, move) for move, _ in moments)
        except StoredFileError:
            return Summary(match.setup.game, "damaged", date)
        parts = [f"{game.level_name.lower()} {max(1, game.level(match.state))}"]
        if (score := match.rules.score(match.state)) is not None:
            parts.append(f"score {score}")
        elif tally := game.tally(match.state):
            parts.append(tally)
        if DAILY in match.marks:  # The row has room for only one mark.
            parts.append(PRACTISED if PRACTISED in match.marks else DAILY)
        elif earlier:
            parts += earlier
        else:
            parts.append(counted(moves) if score is not None else _opponents(match.setup))
        return Summary(game.name, ", ".join(parts), date)
    return Summary("?", "cannot be read", date)


def _opponents(setup: Setup) -> str:
    """The people's names and the computers' levels, as in "Ann v easy"."""
    groups = (setup.options.get(name) for name in ("players", "computer"))
    names = [str(name) for group in groups if isinstance(group, list) for name in group]
    return printable(" v ".join(names))
